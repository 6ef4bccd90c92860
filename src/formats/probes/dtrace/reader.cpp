#include "formats/probes/dtrace/reader.h"

#include "formats/probes/dtrace/lines.h"
#include "formats/shared/stacks/counted_stacks.h"

namespace flamekit::dtrace {
namespace {

bool is_bare_count(std::string_view line) {
  return last_number(line) == LastNumber::count && parse_count(line);
}

constexpr Reason kDrops{Severity::warning, "dtrace-drops", "dtrace dropped data while recording",
                        "record with larger buffers: -x aggsize=64m -x dynvarsize=64m"};
constexpr Reason kProbeErrors{Severity::warning, "dtrace-errors",
                              "a probe failed while recording, so samples are missing",
                              "a few errors are usual when dtrace walks user stacks"};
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
  std::string_view words = message;
  if (contains(message, " drop") || contains(message, " overflow")) {
    scan.report(kDrops, excerpt(message), parse_integer<uint64_t>(take_word(words)).value_or(1));
  } else if (message.starts_with("error on ")) {
    scan.report(kProbeErrors, excerpt(message));
  } else if (contains(message, " matched ")) {
    scan.record() = {};  // an indented command above it held no keys
  }
}

// Of the line that was read last.
bool ends_with_count(const CountedScan& scan, std::string_view line) {
  const LastNumber number = last_number(line);
  if (number == LastNumber::none) return false;
  const bool is_bare = parse_count(line).has_value();
  const bool closes_stack = is_bare && scan.has_frames();
  if (!closes_stack && is_frame(scan.peek_line())) return false;  // a stack follows its keys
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

void read_line(CountedScan& scan) {
  read_common_frames(scan);
  if (scan.rest().empty()) return;
  std::string_view line = scan.next_line();
  if (is_frame(line)) return scan.add_frame(trim(line));
  take_prefix(line, "^C");
  if (take_prefix(line, "dtrace: ")) return read_message(scan, line);

  end_stack(scan);
  if (trim(line).empty() || is_probe_row(line) || is_histogram_row(line)) return;
  if (is_banner(line)) {
    scan.record() = {};  // nothing above it was a key
  } else if (is_histogram_heading(line)) {
    scan.drop_record(kHistogram);
  } else if (ends_with_count(scan, line)) {
    const std::optional<Weight> count = parse_count(take_last_word(line));
    if (!count) return scan.drop_record(kImpossibleCount);
    add_keys(scan, line);
    scan.move_kernel_frames_to_leaf();
    scan.end_record(*count);
  } else if (is_blank(line.front()) || (scan.has_frames() && parse_count(scan.peek_line()))) {
    add_keys(scan, line);
  } else {
    scan.skip_line(line);
  }
}

bool is_boundary(const LinePair& lines) {
  if (is_frame(lines.above) || is_histogram_row(lines.above)) return false;
  const LastNumber number = last_number(lines.above);
  const bool is_count =
      number == LastNumber::count || (number == LastNumber::unaligned && parse_count(lines.above));
  if (!is_count || (lines.are_adjacent && is_bare_count(lines.below))) return false;
  if (is_frame(lines.below)) return !lines.are_adjacent;
  return is_blank(lines.below.front()) && !is_probe_row(lines.below);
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
  return is_banner(line) || is_unmistakable_frame(line) ||
         (parse_count(line) && contains(above, "`") && is_frame(above));
}

Confidence recognise(std::string_view head) {
  return has_telling_line(head, is_telling) ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) {
  read_counted_stacks(context, {is_boundary, read_line, make_frame});
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::dtrace
