#include "formats/perf/perf_script/evidence.h"

#include "base/json_reader.h"
#include "formats/perf/perf_script/frame_text.h"

namespace flamekit::perf_script {
namespace {

constexpr int kLinesToJudge = 200;
constexpr size_t kCommandColumns = 16;
constexpr size_t kAddressDigits = 16;

// A folded stack's names can pass for times, events and addresses.
bool is_folded(std::string_view head) {
  bool has_separator = false;
  bool are_all_bare_words = true;  // perf would have padded an address
  for (int lines = 0; lines < kLinesToJudge && !head.empty(); ++lines) {
    std::string_view line = take_line(head);
    if (!Weight::parse(take_last_word(line))) return false;
    has_separator |= contains(line, ";");
    are_all_bare_words &= consists_of(trim_right(line), is_word);
  }
  return has_separator || are_all_bare_words;
}

// `12.000345:`, with six decimals or nine.
bool has_perfs_time(std::string_view line) {
  while (!line.empty()) {
    std::string_view word = take_word(line);
    if (!take_suffix(word, ":") || !consists_of(take_until(word, '.'), is_digit)) continue;
    if (consists_of(word, is_digit) && (word.size() == 6 || word.size() == 9)) return true;
  }
  return false;
}

// Unlike a log's `error:`.
bool is_usual_event(std::string_view event) {
  return starts_with_any(event, {"cpu-", "cpu/", "cpu_", "cycles", "task-clock", "instructions",
                                 "page-faults", "cache-", "branch", "context-switches",
                                 "sched:", "syscalls:", "raw_syscalls:", "block:", "probe"});
}

// ftrace prints times and events as perf does, but after `command-1234 [000] flags`.
bool is_ftraces(const Heading& heading) {
  std::string_view task = heading.command.substr(0, heading.command.rfind(" [0"));
  task = trim_right(task);
  const size_t dash = task.rfind('-');
  return !heading.has_tid() && task.size() < heading.command.size() && dash != kNotFound;
}

// One that needs no frame to vouch for it.
bool is_firm_heading(std::string_view line, const Heading& heading) {
  if (!heading.has_time()) return heading.has_tid() && is_usual_event(heading.event);
  return has_perfs_time(line) && !is_ftraces(heading) &&
         (!heading.event.empty() || heading.has_tid() || heading.period);
}

// After its tab, perf right-aligns the address in 16 columns.
bool is_aligned_frame(std::string_view line) {
  return take_prefix(line, "\t") && line.size() >= kAddressDigits &&
         consists_of(trim_left(line.substr(0, kAddressDigits)), is_hex) &&
         (line.size() == kAddressDigits || line[kAddressDigits] == ' ');
}

// A path, or a name such as `[kernel.kallsyms]`.
bool has_usual_module(std::string_view frame) {
  return has_module(frame) && (contains(frame, " (/") || contains(frame, " (["));
}

// A sample without a call chain. Tables pad their numbers too, but those are short and decimal.
bool has_own_frame(const Layout& layout, const Heading& heading) {
  std::string_view frame = trim(layout.frame_in(heading));
  if (has_usual_module(frame)) return true;
  if (find_padded_addresses(heading.rest).last == kNotFound) return false;
  const std::string_view address = take_word(frame);
  constexpr size_t kLeastDigits = 6;
  if (address.size() > kAddressDigits) return false;  // a checksum
  return is_usual_event(heading.event) ||
         (address.size() >= kLeastDigits && !consists_of(address, is_digit) &&
          heading.command.size() < kCommandColumns && !frame.starts_with("  "));
}

struct Tally {
  int telling = 0;
  int foreign = 0;
  int firm_chains = 0;  // a firm heading with a frame under it
};

Tally take_tally(const Layout& layout, std::string_view text) {
  Tally tally;
  bool is_under_firm_heading = false;
  bool is_in_sample = false;  // under a heading with a time or an event, or under its frames
  while (!text.empty() && tally.telling + tally.foreign < kLinesToJudge) {
    const std::string_view row = take_line(text);
    const auto [kind, heading] = layout.classify(row);
    if (kind == LineKind::frame) {
      tally.firm_chains += is_under_firm_heading ? 1 : 0;
      const bool is_telling = is_in_sample || is_aligned_frame(row) || has_usual_module(row);
      ++(is_telling ? tally.telling : tally.foreign);
    } else if (kind == LineKind::heading) {
      const bool is_firm = is_firm_heading(row, heading) || has_own_frame(layout, heading);
      std::string_view ahead = text;
      const std::string_view below = take_line(ahead);
      const bool is_over_frame = layout.classify(below).kind == LineKind::frame;
      is_in_sample =
          is_firm || (is_over_frame && heading.has_time() && heading.has_tid()) ||
          (is_over_frame && heading.has_tid() && !heading.event.empty() && has_module(below));
      if (is_in_sample) {
        ++tally.telling;
      } else if (!is_over_frame && !heading.is_other_record()) {
        ++tally.foreign;
      }
    } else if (kind == LineKind::unknown) {
      ++tally.foreign;
    }
    is_under_firm_heading = kind == LineKind::heading && is_firm_heading(row, heading);
    if (kind == LineKind::blank) is_in_sample = false;
  }
  return tally;
}

// From the first firm heading with a frame under it; empty if there is none.
std::string_view from_first_chain(std::string_view head) {
  while (!head.empty()) {
    const std::string_view rest = head;
    const std::string_view line = take_line(head);
    if (head.empty() || !is_blank(head.front()) || !has_perfs_time(line)) continue;
    const std::string_view below = head.substr(0, head.find('\n'));
    if (starts_with_address(below) && !has_perfs_time(below) &&
        is_firm_heading(line, parse_heading(line, true))) {
      return rest;
    }
  }
  return {};
}

Confidence confidence_in(const Layout& layout, std::string_view text) {
  const Tally tally = take_tally(layout, text);
  if (tally.firm_chains > 0) return Confidence::certain;
  if (tally.telling == 0) {
    const bool is_only_header = tally.foreign == 0 && contains(text, "# captured on");
    return is_only_header ? Confidence::plausible : Confidence::none;
  }
  if (tally.telling < tally.foreign) return Confidence::none;
  if (layout.has_times || layout.has_events) return Confidence::certain;
  return layout.has_chains || layout.has_modules || layout.has_tids ? Confidence::plausible
                                                                    : Confidence::doubtful;
}

// Without call chains, perf right-aligns the command, whatever else it prints.
bool has_only_aligned_commands(std::string_view head) {
  for (int lines = 0; lines < kLinesToJudge && !head.empty(); ++lines) {
    const std::string_view line = take_line(head);
    if (line.size() <= kCommandColumns || line[kCommandColumns] != ' ' ||
        is_blank(line[kCommandColumns - 1])) {
      return false;
    }
  }
  return true;
}

}  // namespace

Confidence recognise(std::string_view head) {
  if (is_folded(head)) return Confidence::none;
  const Confidence confidence = confidence_in(Layout::infer(head), head);
  if (confidence != Confidence::none) return confidence;
  return from_first_chain(head).empty() ? Confidence::none : Confidence::certain;
}

bool fits_every_line(std::string_view head) {
  // A document on one line passes for a heading if one of its names does.
  if (starts_like_json(head) && !contains(head, "\n\t")) return false;
  bool has_heading = false;
  std::string_view rest = head;
  for (int lines = 0; lines < kLinesToJudge && !rest.empty(); ++lines) {
    constexpr size_t kLongestHeading = 4096;  // binary data need have no line end
    const std::string_view line = take_line(rest).substr(0, kLongestHeading);
    if (trim(line).empty() || line.starts_with('#') || (has_heading && is_aligned_frame(line)))
      continue;
    if (!has_perfs_time(line) || !parse_heading(line, true).has_tid()) return false;
    has_heading = true;
  }
  return has_heading && recognise(head) == Confidence::certain;
}

Layout find_layout(std::string_view head) {
  const Layout layout = Layout::infer(head);
  if (confidence_in(layout, head) != Confidence::none || has_only_aligned_commands(head)) {
    return layout;
  }
  if (const std::string_view samples = from_first_chain(head); !samples.empty()) {
    return Layout::infer(samples);
  }
  return {.has_times = true,
          .has_events = true,
          .has_chains = true,
          .has_modules = true,
          .has_headings = true};
}

}  // namespace flamekit::perf_script
