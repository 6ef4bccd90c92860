#include "formats/probes/dtrace/reader.h"

#include "formats/probes/dtrace/lines.h"
#include "formats/shared/stacks/counted_stacks.h"

namespace flamekit::dtrace {
namespace {

bool is_bare_count(std::string_view line) {
  return last_number(line) == LastNumber::count && parse_count(line);
}

// A script's other aggregations, such as `@[execname]`, count other things than its stacks do.
constexpr std::string_view kStacklessMetric = "without-stack";

constexpr Reason kDrops{Severity::warning, "dtrace-drops", "dtrace dropped data while recording",
                        "record with larger buffers: -x aggsize=64m -x dynvarsize=64m"};
constexpr Reason kProbeErrors{Severity::warning, "dtrace-errors",
                              "a probe failed while recording, so samples are missing",
                              "a few errors are usual when dtrace walks user stacks"};
constexpr Reason kAborted{Severity::warning, "dtrace-aborted",
                          "dtrace gave up before the recording's end",
                          "sample less often, or enable fewer probes"};
constexpr Reason kTracedStack{Severity::skipped, "dtrace-traced-stack",
                              "skipped a stack that has no count",
                              "aggregate the stacks, as in @[ustack()] = count()"};
constexpr Reason kHistogram{Severity::skipped, "dtrace-histogram", "skipped a histogram",
                            "aggregate stacks with count() or sum()"};

// A driver's name looks like a program's, but every kernel stack starts in the kernel proper.
void end_stack(CountedScan& scan) {
  std::string_view frame = scan.outermost_frame();
  const std::string_view module = take_until(frame, '`');
  const bool is_kernel = module == "unix" || module == "genunix" || module == "mach_kernel" ||
                         module == "vmlinux" || module == "kernel" || module.starts_with("kernel.");
  scan.end_stack(is_kernel ? FrameKind::kernel : FrameKind::user);
}

// Keys are padded, so a single blank is part of one.
void add_keys(CountedScan& scan, std::string_view text) {
  for (text = trim(text); !text.empty(); text = trim_left(text)) {
    const std::string_view key = text.substr(0, text.find("  "));
    scan.add_key(key);
    text.remove_prefix(key.size());
  }
}

void read_message(CountedScan& scan, std::string_view message) {
  if (message.starts_with("[DTRACEDROP_")) take_until(message, ' ');  // from -x droptags
  std::string_view words = message;
  if (const auto count = parse_integer<uint64_t>(take_word(words))) {
    // Drops of all kinds, failed speculations, overflows, and errors in the ERROR probe.
    scan.report(words.starts_with(" error") ? kProbeErrors : kDrops, excerpt(message), *count);
  } else if (starts_with_any(message, {"error on ", "error in "})) {
    scan.report(kProbeErrors, excerpt(message));
  } else if (message.starts_with("processing aborted")) {
    scan.report(kAborted, excerpt(message));
  } else if (contains(message, " matched ")) {
    scan.record() = {};  // an indented command above it held no keys
  }
}

// A stack starts with a line break even if it is empty. So where the last key is a number and not
// the count, a frame or the count follows.
bool starts_with_stackless_row(std::string_view text) {
  if (!is_keys_and_count(take_line(text))) return false;
  const std::string_view below = take_line(text);
  return !is_frame(below) && !is_bare_count(below);
}

// `stack()` as an action prints no count. A second blank line parts it from the aggregations, which
// are indented, unlike what `printa` may put there.
bool ends_traced_stack(std::string_view below) {
  if (!trim(take_line(below)).empty()) return false;
  const std::string_view next = take_line(below);
  if (!next.empty() && !is_blank(next.front())) return false;
  return !parse_count(next) || is_frame(take_line(below));
}

// Of the line that was read last.
bool ends_with_count(const CountedScan& scan, std::string_view line) {
  const LastNumber number = last_number(line);
  if (number == LastNumber::none) return false;
  const bool is_bare = parse_count(line).has_value();
  const bool closes_stack = is_bare && scan.has_frames();
  if (!closes_stack && is_frame(scan.peek_line())) return false;  // a stack follows its keys
  if (number == LastNumber::unaligned && is_bare_count(scan.peek_line())) return false;
  if (number == LastNumber::count) {
    // A 64-bit key is as wide as a count. Above an empty stack, the count is on the next line.
    return scan.has_frames() || scan.has_keys() || !is_bare_count(scan.peek_line());
  }

  // The rest are for `printa`, which may put the count in any column.
  if (scan.is_unterminated()) return closes_stack && !line.starts_with("  ");
  if (number == LastNumber::key) return closes_stack && trim(scan.peek_line()).empty();
  return is_bare || is_blank(line.front());
}

// The hot loop, for the frames that need no second look.
void read_common_frames(CountedScan& scan) {
  for (std::string_view rest = scan.rest();
       take_prefix(rest, kFrameIndent) && !rest.empty() && is_letter(rest.front());
       rest = scan.rest()) {
    scan.add_frame(trim_right(scan.next_line().substr(kFrameIndent.size())));
  }
}

void add_record(CountedScan& scan, std::string_view last_line) {
  const std::optional<Weight> count = parse_count(take_last_word(last_line));
  if (!count) return scan.drop_record(kImpossibleCount);
  add_keys(scan, last_line);
  scan.move_kernel_frames_to_leaf();
  scan.end_record(*count);
}

// Under a blank line, a single row may also be an empty stack and its keys. Under another row, or
// above one, it cannot.
void end_record(CountedScan& scan, std::string_view last_line) {
  const bool is_single_row = !scan.has_frames() && !scan.has_keys() && is_keys_and_count(last_line);
  if (is_single_row && starts_with_stackless_row(scan.rest())) {
    scan.record().metric = kStacklessMetric;
  }
  add_record(scan, last_line);
  while (starts_with_stackless_row(scan.rest())) {
    scan.record().metric = kStacklessMetric;
    add_record(scan, scan.next_line());
  }
}

void read_probe_row(CountedScan& scan, std::string_view printed) {
  if (scan.has_frames()) scan.drop_record(kTracedStack);
  if (printed.empty()) return;
  // It may be the first keys that `printa` printed.
  is_frame(scan.peek_line()) ? add_keys(scan, printed) : scan.skip_line(printed);
}

void read_line(CountedScan& scan) {
  read_common_frames(scan);
  if (scan.rest().empty()) return;
  std::string_view line = scan.next_line();
  if (is_frame(line)) return scan.add_frame(trim(line));
  take_prefix(line, "^C");
  if (take_prefix(line, "dtrace: ")) return read_message(scan, line);

  end_stack(scan);
  if (trim(line).empty()) {
    if (scan.has_frames() && !scan.rest().empty() && ends_traced_stack(scan.rest())) {
      scan.drop_record(kTracedStack);
    }
  } else if (const std::optional<std::string_view> printed = after_probe(line)) {
    read_probe_row(scan, *printed);
  } else if (is_histogram_row(line)) {
    if (scan.has_frames()) scan.drop_record(kHistogram);  // -x agghist has one heading for all
  } else if (is_banner(line)) {
    scan.record() = {};  // nothing above it was a key
  } else if (is_histogram_heading(line)) {
    scan.drop_record(kHistogram);
  } else if (ends_with_count(scan, line)) {
    end_record(scan, line);
  } else if (is_blank(line.front()) || (scan.has_frames() && parse_count(scan.peek_line()))) {
    add_keys(scan, line);
  } else {
    scan.skip_line(line);
  }
}

bool is_boundary(const LinePair& lines) {
  if (is_frame(lines.above) || is_histogram_row(lines.above) || after_probe(lines.above)) {
    return false;
  }
  const LastNumber number = last_number(lines.above);
  const bool is_count =
      number == LastNumber::count || (number == LastNumber::unaligned && parse_count(lines.above));
  if (!is_count) return false;
  if (lines.are_adjacent && (is_bare_count(lines.below) || is_keys_and_count(lines.below))) {
    return false;
  }
  if (is_frame(lines.below)) return !lines.are_adjacent;
  return is_blank(lines.below.front()) && !after_probe(lines.below);
}

// The symbol is all of module`function, as DTrace's users know it. Where DTrace has no function, it
// prints an address.
FrameId make_frame(ProfileBuilder& profile, std::string_view text, FrameKind kind) {
  FrameInfo frame{
      .symbol = text, .symbol_kind = SymbolKind::dtrace, .verbatim = text, .kind = kind};
  if (std::string_view function = without_offset(text); contains(function, "`")) {
    frame.module = take_until(function, '`');
    if (!frame.module.empty() && (function.empty() || function.starts_with("0x")))
      frame.symbol = {};
  }
  return profile.symbol_frame(frame);
}

bool is_telling(std::string_view above, std::string_view line) {
  if (is_banner(line)) return true;
  if (is_unmistakable_frame(above))
    return contains(above, "`") || parse_count(line) || is_unmistakable_frame(line);
  return parse_count(line) && std::ranges::count(above, '`') == 1 && is_frame(above);
}

Confidence recognise(std::string_view head) {
  return has_telling_line(head, is_telling) ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) {
  read_counted_stacks(context, {is_boundary, read_line, make_frame});
  const auto& metrics = context.profile.profile().metrics;
  if (metrics.size() > 1 && metrics[MetricId{}].name == kStacklessMetric) {
    context.profile.set_default_metric(id_at<MetricId>(1));
  }
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::dtrace
