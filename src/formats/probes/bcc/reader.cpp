#include "formats/probes/bcc/reader.h"

#include "formats/probes/bcc/allocations.h"
#include "formats/probes/bcc/frames.h"
#include "formats/reader.h"
#include "formats/shared/stacks/counted_stacks.h"

namespace flamekit::bcc {
namespace {

constexpr std::string_view kFrameIndent = "    ";
constexpr std::string_view kCountIndent = "        ";
constexpr std::string_view kFarewell = "Detaching...";
constexpr size_t kLongestThreadName = 15;

constexpr Reason kLostStacks{Severity::warning, "bcc-lost-stacks",
                             "bcc could not record some stacks",
                             "record with a larger --stack-storage-size"};
constexpr Reason kNoBanner{Severity::note, "bcc-no-banner",
                           "bcc's banner is missing, so the values are taken for samples",
                           "if they come from offcputime or offwaketime, pass --unit us"};

// The labels are padded to 16 columns.
constexpr std::string_view kThreadLabel = "-                ";
constexpr std::string_view kTargetLabel = "target:          ";
constexpr std::string_view kWakerLabel = "waker:           ";
constexpr std::string_view kWakeupDelimiter = "--               --";

struct Banner {
  bool is_off_cpu = false;
  bool is_kernel_only = false;
  bool is_stackcount = false;
  Nanoseconds interval = 0;
};

// From `Sampling at 49 Hertz`.
Nanoseconds parse_interval(std::string_view line) {
  take_prefix(line, "Sampling at ");
  const int64_t rate = parse_integer<int64_t>(take_word(line)).value_or(0);
  return rate > 0 && take_word(line) == "Hertz" ? 1'000'000'000 / rate : 0;
}

std::optional<Banner> parse_banner(std::string_view line) {
  if (line.starts_with("Tracing ") && contains(line, " functions for \"")) {
    return Banner{.is_stackcount = true};
  }
  const bool is_off_cpu = line.starts_with("Tracing ") && contains(line, " time (us) ");
  if (!is_off_cpu && !(line.starts_with("Sampling at ") && contains(line, " by "))) return {};
  return Banner{.is_off_cpu = is_off_cpu,
                .is_kernel_only = contains(line, " by kernel"),
                .interval = parse_interval(line)};
}

std::optional<Banner> find_banner(std::string_view head) {
  while (!head.empty()) {
    const std::string_view line = take_line(head);
    if (const auto banner = parse_banner(line)) return banner;
    if (line.starts_with(kCountIndent) && parse_count(line)) break;
  }
  return std::nullopt;
}

// Takes the id from `name (12)` or `name 12`. Old versions print none.
int64_t take_id(std::string_view& task) {
  std::string_view name = task;
  std::string_view word = take_last_word(name);
  if (take_prefix(word, "(")) take_suffix(word, ")");
  const std::optional<int64_t> id = parse_integer<int64_t>(word);
  if (id) task = trim(name);
  return id.value_or(kUnknownTaskId);
}

// The line above the count. Old versions print the bare name.
void read_thread(CountedScan& scan, std::string_view text, const Banner& banner) {
  CountedRecord& record = scan.record();
  if (!scan.keeps_filler() &&
      (take_prefix(text, kThreadLabel) || take_prefix(text, kTargetLabel))) {
    (banner.is_off_cpu ? record.tid : record.pid) = take_id(text);
  } else if (!scan.keeps_filler()) {
    take_prefix(text, kWakerLabel);  // wakeuptime's, which has no id
  }
  record.thread_name = text;
}

// offwaketime prints the waker upside down above its target, which is how it is drawn.
void read_waker(CountedScan& scan, std::string_view heading) {
  if (!scan.keeps_filler()) {
    heading.remove_prefix(kWakerLabel.size());
    take_id(heading);
  }
  scan.add_frame(heading);
  while (scan.peek_line().starts_with(kFrameIndent) && !parse_count(scan.peek_line())) {
    const std::string_view text = trim(scan.next_line());
    if (text == kWakeupDelimiter) {
      scan.end_stack(FrameKind::waker);
      scan.add_frame(scan.keeps_filler() ? text : "--");
      return scan.end_stack(FrameKind::user);
    }
    if (text != "-" || scan.keeps_filler()) scan.add_frame(text);
  }
}

void read_line(CountedScan& scan, const Banner& banner) {
  const std::string_view line = scan.next_line();
  const std::string_view text = trim(line);
  if (text.empty() || parse_banner(line) || line == kFarewell) return;
  if (line.starts_with("WARNING: ") && contains(line, " stack traces ")) {
    return scan.report(kLostStacks, excerpt(line));
  }
  if (!line.starts_with(kFrameIndent)) return scan.skip_line(line);

  if (const auto count = parse_count(line); count && line.starts_with(kCountIndent)) {
    if (banner.is_kernel_only) scan.end_stack(FrameKind::kernel);
    scan.end_record(*count);
  } else if (scan.rest().starts_with(kCountIndent)) {
    read_thread(scan, text, banner);
  } else if (text.starts_with(kWakerLabel)) {
    read_waker(scan, text);
  } else if (text.starts_with(kTargetLabel) && !scan.keeps_filler()) {
    // wakeuptime's stacks are the waker's, and the thread that it woke is their leaf.
    scan.add_frame(text.substr(kTargetLabel.size()));
    scan.end_stack(FrameKind::user);
  } else if (text == "--" || text == "-") {
    scan.end_stack(FrameKind::kernel);
    if (scan.keeps_filler()) scan.add_frame(text);
  } else {
    scan.add_frame(text);
  }
}

// stackcount indents its frames by two columns, and the rest by four.
void read_stackcount_line(CountedScan& scan) {
  const std::string_view line = scan.next_line();
  std::string_view text = trim(line);
  const bool is_clock =
      consists_of(trim_right(line), [](char c) { return is_digit(c) || c == ':'; });
  if (text.empty() || is_clock || parse_banner(line) || line == kFarewell) return;
  if (!line.starts_with("  ")) return scan.skip_line(line);
  if (!line.starts_with(kFrameIndent)) return scan.add_frame(text);
  if (text == "--") return scan.end_stack(FrameKind::kernel);
  if (const auto count = parse_count(text)) return scan.end_record(*count);

  // `name [12]`, where Python 3 prints the name as `b'name'`.
  const auto parts = split_last_brackets(text, '[', ']');
  if (!parts) return scan.skip_line(line);
  scan.record().pid = parse_integer<int64_t>(parts->inside).value_or(kUnknownTaskId);
  text = trim(parts->before);
  if (take_prefix(text, "b'")) take_suffix(text, "'");
  scan.record().thread_name = text;
}

bool is_stackcount_boundary(const LinePair& lines) {
  return lines.above.starts_with(kFrameIndent) && parse_count(lines.above) &&
         lines.below.starts_with("  ");
}

bool is_boundary(const LinePair& lines) {
  return lines.above.starts_with(kCountIndent) && parse_count(lines.above) &&
         lines.below.starts_with(kFrameIndent);
}

bool is_telling(std::string_view /*above*/, std::string_view line) {
  if (!take_prefix(line, kFrameIndent)) return parse_banner(line).has_value();
  return line.starts_with(kWakerLabel) || (line.starts_with(kThreadLabel) && line.ends_with(')'));
}

// Old versions print a bare name above the count. Code has numbers under brackets and operators.
bool has_old_layout(std::string_view above, std::string_view line) {
  return take_prefix(line, kCountIndent) && consists_of(line, is_digit) &&
         take_prefix(above, kFrameIndent) && !above.empty() && !is_blank(above.front()) &&
         above.size() <= kLongestThreadName && above.find_first_of("[({=,\"") == kNotFound &&
         !above.ends_with(':');
}

Confidence recognise(std::string_view head) {
  if (has_telling_line(head, is_telling) || has_allocations(head)) return Confidence::certain;
  return has_telling_line(head, has_old_layout) ? Confidence::doubtful : Confidence::none;
}

void read(ReadContext& context) {
  if (has_allocations(context.input.head())) return read_allocations(context);
  const std::optional<Banner> found = find_banner(context.input.head());
  if (!found && context.options.unit.empty()) context.diagnostics.report(kNoBanner);
  const Banner banner = found.value_or(Banner{});

  CountedFormat format{is_boundary, [&](CountedScan& scan) { read_line(scan, banner); },
                       make_frame};
  format.interval = banner.interval;
  if (banner.is_off_cpu) {
    format.metric = "off-cpu";
    format.unit = "us";
  } else if (banner.is_stackcount) {
    format = {is_stackcount_boundary, read_stackcount_line, make_frame, "calls", units::kCount};
  }
  read_counted_stacks(context, format);
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::bcc
