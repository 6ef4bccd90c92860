#include "formats/perf/perf_script/frame_text.h"

#include "base/symbol_text.h"
#include "base/text.h"
#include "formats/shared/frames/code_places.h"

namespace flamekit::perf_script {
namespace {

// The vsyscall page, at the very top, is not the kernel's.
bool is_kernel_address(uint64_t address) {
  return address >= kLowestKernelAddress && address < 0xffff'ffff'ff60'0000;
}

// Without call chains, registers, branches and instructions follow the frame on its line.
std::string_view without_later_fields(std::string_view line) {
  if (line.ends_with(')')) return line;
  line = without_sample_fields(line);
  const size_t module = std::min(line.find(" (/"), line.find(" (["));
  const size_t close = line.rfind(')');
  return trim_right(module < close && close != kNotFound ? line.substr(0, close + 1) : line);
}

// A symbol's own parentheses follow a letter; a module's follow a blank.
size_t find_module(std::string_view line) {
  const size_t open = find_opening(line, '(', ')');
  if (open != kNotFound && open > 0 && is_blank(line[open - 1])) return open;
  // A path may hold a parenthesis without its partner.
  const size_t path = line.ends_with(')') ? line.rfind(" (/") : kNotFound;
  return path == kNotFound ? kNotFound : path + 1;
}

void read_source_line(std::string_view line, FrameInfo& frame) {
  if (take_suffix(line, " (inlined)")) frame.inlined = true;
  const size_t colon = line.rfind(':');
  if (colon == kNotFound) return;  // `module[address]`
  frame.file = line.substr(0, colon);
  frame.line = parse_integer<uint32_t>(line.substr(colon + 1)).value_or(0);
}

}  // namespace

FrameInfo parse_frame(std::string_view text) {
  FrameInfo frame;
  std::string_view line = without_later_fields(trim_right(take_line(text)));
  std::string_view address = take_word(line);
  take_prefix(address, "0x");
  frame.address = parse_integer<uint64_t>(address, 16).value_or(0);
  if (is_kernel_address(frame.address)) frame.kind = FrameKind::kernel;

  if (const size_t open = find_module(line); open != kNotFound) {
    const std::string_view module = line.substr(open + 1, line.size() - open - 2);
    frame.inlined = module == "inlined";
    if (!frame.inlined) frame.module = without_offset(module);
    line = line.substr(0, open);
  }
  frame.symbol = trim(line);
  read_source_line(trim(without_sample_fields(take_line(text))), frame);
  return frame;
}

std::string_view without_sample_fields(std::string_view line) {
  for (const std::string_view field : {" ABI:", " ilen:", " insn:"}) {
    line = line.substr(0, line.find(field));
  }
  return line;
}

bool starts_with_address(std::string_view line) {
  std::string_view word = take_word(line);
  take_prefix(word, "0x");
  return word.size() <= 16 && consists_of(word, is_hex);
}

bool has_module(std::string_view line) {
  return find_module(without_later_fields(trim_right(line))) != kNotFound;
}

bool starts_with_source_line(std::string_view text) {
  if (!take_prefix(text, "  ") || text.empty() || is_blank(text.front())) return false;
  std::string_view line = trim_right(without_sample_fields(take_line(text)));
  // A heading starts like this too, if its command has 14 letters. It has wider gaps.
  if (contains(line, "  ") || contains(line, ": ")) return false;
  take_suffix(line, " (inlined)");
  if (line.ends_with(']')) return contains(line, "[") && !contains(line, " [");
  const size_t colon = line.rfind(':');
  return colon != kNotFound && consists_of(line.substr(colon + 1), is_digit) &&
         !(starts_with_address(line) && contains(line, " "));
}

}  // namespace flamekit::perf_script
