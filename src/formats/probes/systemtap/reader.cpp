#include "formats/probes/systemtap/reader.h"

#include "formats/reader.h"
#include "formats/shared/frames/code_places.h"
#include "formats/shared/stacks/counted_stacks.h"

namespace flamekit::systemtap {
namespace {

constexpr Reason kWarning{Severity::warning, "systemtap-warning",
                          "stap warned while recording, so stacks may be missing or incomplete",
                          "do as the warning says, and record again"};

std::optional<uint64_t> take_address(std::string_view& text) {
  return parse_address(take_word(text));
}

bool is_frame(std::string_view line) { return take_address(line).has_value(); }

// `0xaddress : function+0xoffset/0xsize [module] (inexact)`; all but the address may be missing.
FrameId make_frame(ProfileBuilder& profile, std::string_view text, FrameKind /*kind*/) {
  take_suffix(text, " (inexact)");
  FrameInfo frame;
  if (const auto parts = split_last_brackets(text, '[', ']')) {
    frame.module = parts->inside.substr(0, parts->inside.rfind("+0x"));
    text = trim_right(parts->before);
  }
  frame.verbatim = text;
  frame.address = take_address(text).value_or(0);
  if (take_prefix(text, " : ")) frame.verbatim = text;
  if (frame.module == "kernel" || frame.address >= kLowestKernelAddress) {
    frame.kind = FrameKind::kernel;
  }
  frame.symbol = without_offset_and_size(frame.verbatim);
  if (frame.symbol.starts_with("0x") && !frame.module.empty()) frame.symbol = {};
  return profile.symbol_frame(frame);
}

void read_line(CountedScan& scan) {
  const std::string_view line = trim(scan.next_line());
  if (line.empty()) return;
  if (is_frame(line)) return scan.add_frame(line);
  if (line.starts_with("WARNING: ")) return scan.report(kWarning, excerpt(line));
  // A lone 0 at the very end is more likely the start of an address.
  if (line == "0" && scan.is_unterminated()) return scan.drop_record(kCutOff);
  if (const auto count = parse_count(line)) return scan.end_record(*count);
  scan.skip_line(line);
}

bool is_boundary(const LinePair& lines) {
  return parse_count(lines.above) && is_frame(lines.below);
}

bool is_telling(std::string_view above, std::string_view line) {
  if (line.starts_with('\t') && parse_count(line) && above.starts_with(" 0x")) return true;
  return take_address(line) && line.starts_with(" : ") && contains(line, "/0x");
}

Confidence recognise(std::string_view head) {
  return has_telling_line(head, is_telling) ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) {
  read_counted_stacks(context, {is_boundary, read_line, make_frame});
}

}  // namespace

std::string_view without_offset_and_size(std::string_view symbol) {
  return symbol.substr(0, symbol.rfind("+0x"));
}

const Reader kReader{recognise, read};

}  // namespace flamekit::systemtap
