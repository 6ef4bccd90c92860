#include "formats/dumps/jstack/frames.h"

#include "formats/shared/frames/code_places.h"

namespace flamekit::jstack {
namespace {

// Takes `loader/module@17/` or `loader//`, and returns the module. A hidden class has a slash too,
// before a number: `Kiln$$Lambda/0x7f3a.run`.
std::string_view take_module(std::string_view& name) {
  size_t slash = name.rfind('/');
  if (slash != kNotFound && slash + 1 < name.size() && is_digit(name[slash + 1])) {
    slash = name.substr(0, slash).rfind('/');
  }
  if (slash == kNotFound) return {};
  std::string_view module = base_name(name.substr(0, slash));
  const std::string_view rest = name.substr(slash + 1);
  // A module's classes all have a package, so these slashes are one's own: `java/lang/Thread.run`.
  if (!module.empty() && std::ranges::count(rest, '.') < 2) return {};
  name = rest;
  return take_until(module, '@');
}

uint32_t number_after(std::string_view text, std::string_view label) {
  const size_t at = text.find(label);
  if (at == kNotFound) return 0;
  text.remove_prefix(at + label.size());
  return parse_integer<uint32_t>(text.substr(0, text.find_first_of(" ,"))).value_or(0);
}

}  // namespace

std::optional<FrameInfo> parse_element(std::string_view text) {
  FrameInfo frame{.symbol = take_until(text, '(')};
  if (!contains(text, ")")) return std::nullopt;
  frame.verbatim = frame.symbol;
  frame.module = take_module(frame.symbol);
  std::string_view source = text.substr(0, text.rfind(')'));
  if (const size_t slash = source.rfind('/'); slash != kNotFound) {
    std::string_view module = source.substr(0, slash);
    frame.module = take_until(module, '@');
    source.remove_prefix(slash + 1);
  }
  frame.line = take_line_number(source).value_or(0);
  if (source != "Native Method" && source != "Unknown Source") frame.file = source;
  return frame;
}

std::optional<FrameInfo> parse_debugger_frame(std::string_view text) {
  if (!contains(text, "bci") || !text.ends_with(')')) return std::nullopt;
  FrameInfo frame{.symbol = take_until(text, '(')};
  frame.line = std::max(number_after(text, " line="), number_after(text, " line:"));
  return frame;
}

bool is_mixed_frame(std::string_view text) {
  return is_address(take_word(text)) ? !text.empty() : contains(text, ") bci:");
}

std::optional<FrameInfo> parse_mixed_frame(std::string_view text) {
  const uint64_t address = text.starts_with("0x") ? parse_address(take_word(text)).value_or(0) : 0;
  text = trim(text);
  if (take_prefix(text, "* ")) return parse_debugger_frame(text);
  FrameInfo frame{.address = address};
  if (take_suffix(text, " (Native method)")) text = take_until(text, '(');
  if (text != "????????") frame.symbol = text.substr(0, text.rfind(" + 0x"));
  return frame;
}

}  // namespace flamekit::jstack
