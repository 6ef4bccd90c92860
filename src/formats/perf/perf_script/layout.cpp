#include "formats/perf/perf_script/layout.h"

#include <vector>

#include "base/text.h"
#include "formats/perf/perf_script/frame_text.h"

namespace flamekit::perf_script {
namespace {

// Enough to see every kind of line, and few enough to cost nothing.
constexpr size_t kLinesToInferFrom = 400;

bool is_tabbed_address(std::string_view line) {
  return line.starts_with('\t') && starts_with_address(line);
}

// A thread's name can start with `#` too, but perf's own comments have a blank after it.
bool is_comment(std::string_view line) {
  return take_prefix(line, "#") && (line.empty() || is_blank(line.front()));
}

bool is_extra_fields(std::string_view line) {
  if (line.starts_with('|')) return line.size() > 1 && is_digit(line[1]);
  const bool is_branch = line.starts_with(" 0x") && contains(line, "/0x");
  return is_branch || line.starts_with(" ABI:") || line.starts_with(" ilen:") ||
         line.starts_with(" insn:");
}

bool is_page_size(std::string_view word) {
  return word == "N/A" || (word.size() > 1 && contains("BKMG", word.substr(word.size() - 1)) &&
                           consists_of(word.substr(0, word.size() - 1), is_digit));
}

// After a call chain: a physical address, page sizes, or both.
bool is_memory_fields(std::string_view line) {
  constexpr size_t kAddressColumns = 16;
  if (line.size() >= kAddressColumns &&
      consists_of(trim_left(line.substr(0, kAddressColumns)), is_hex)) {
    line.remove_prefix(kAddressColumns);
  }
  while (line.starts_with(' ')) {
    if (!is_page_size(take_word(line))) return false;
  }
  return line.empty();
}

std::vector<std::string_view> content_lines(std::string_view head) {
  std::vector<std::string_view> lines;
  while (!head.empty() && lines.size() < kLinesToInferFrom) {
    const std::string_view line = take_line(head);
    if (!trim(line).empty() && !is_comment(line)) lines.push_back(line);
  }
  return lines;
}

// Finds the anchors, and call chains whether or not an editor has spoilt their tabs.
void infer_structure(const std::vector<std::string_view>& lines, Layout& layout) {
  bool follows_anchor = false;
  for (const std::string_view line : lines) {
    if (is_tabbed_address(line)) {
      layout.has_chains = true;
      continue;
    }
    const Heading heading = parse_heading(line, true);
    if (heading.is_other_record()) continue;
    const bool is_like_frame = !heading.has_time() && starts_with_address(line) &&
                               (has_module(line) || heading.event.empty());
    if (follows_anchor && is_like_frame && !starts_with_source_line(line)) {
      layout.has_chains = true;
      continue;
    }
    if (is_extra_fields(line)) continue;
    follows_anchor = heading.has_time() || (!heading.event.empty() && trim(heading.rest).empty());
    layout.has_times |= heading.has_time();
    layout.has_events |= !heading.event.empty();
  }
}

}  // namespace

Layout Layout::infer(std::string_view head) {
  const std::vector<std::string_view> lines = content_lines(head);
  Layout layout{.has_tids = false};
  infer_structure(lines, layout);

  size_t headings = 0;
  size_t with_tid = 0;
  for (const std::string_view text : lines) {
    const Line line = layout.classify(text);
    if (line.kind == LineKind::frame) layout.has_modules |= has_module(text);
    if (line.kind != LineKind::heading || line.heading.is_other_record()) continue;
    layout.has_modules |= has_module(layout.frame_in(line.heading));
    ++headings;
    if (parse_heading(text, true).has_tid()) ++with_tid;
  }
  layout.has_headings = headings > 0;
  // perf prints the id for all samples or for none; a few are commands that end in a number.
  layout.has_tids = with_tid * 2 > headings;
  return layout;
}

Line Layout::classify(std::string_view line) const {
  if (is_tabbed_address(line)) return {LineKind::frame};
  if (trim(line).empty()) return {LineKind::blank};
  if (starts_with_source_line(line)) return {LineKind::source_line};
  if (is_extra_fields(line) || (has_chains && is_memory_fields(line))) {
    return {LineKind::extra_fields};
  }
  if (is_comment(line)) return {LineKind::comment};
  const Heading heading = parse_heading(line, has_tids);
  if (heading.has_time() || heading.is_other_record()) return {LineKind::heading, heading};

  const bool has_anchors = has_times || has_events;
  const bool has_event = !heading.event.empty();
  if (has_chains && has_anchors && starts_with_address(line) && (has_module(line) || !has_event)) {
    return {LineKind::frame};
  }
  // Stray text such as `Warning:` must not pass for an event.
  const bool is_whole = has_tids ? heading.has_tid() : !has_times;
  if (is_whole && (has_event || !has_anchors)) return {LineKind::heading, heading};
  return {line.starts_with('#') ? LineKind::comment : LineKind::unknown};
}

std::string_view Layout::frame_in(const Heading& heading) const {
  const std::string_view rest = heading.rest;
  const PaddedAddresses padded = find_padded_addresses(rest);
  const size_t start = padded.last == kNotFound && starts_with_address(rest) ? 0 : padded.last;
  if (start == kNotFound) return {};

  // A tracepoint's arguments can look like addresses, and beside a call chain an address is that
  // of `-F +addr`. Neither has a module.
  const std::string_view frame = rest.substr(start);
  const bool has_no_arguments =
      padded.first != kNotFound && trim(rest.substr(0, padded.first)).empty();
  return has_module(frame) || (has_no_arguments && !has_chains) ? frame : std::string_view();
}

}  // namespace flamekit::perf_script
