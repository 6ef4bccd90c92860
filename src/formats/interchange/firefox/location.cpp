#include "formats/interchange/firefox/location.h"

#include "base/text.h"
#include "formats/shared/frames/code_places.h"

namespace flamekit::firefox {
namespace {

// A line or a column, which has to follow something.
std::optional<uint32_t> take_final_number(std::string_view& text) {
  return text.rfind(':') == 0 ? std::nullopt : take_line_number(text);
}

std::optional<FrameInfo> parse_native(std::string_view text) {
  constexpr std::string_view kMark = " (in ";
  const size_t mark = text.rfind(kMark);
  if (mark == kNotFound || text.find(')', mark) == kNotFound) return std::nullopt;
  std::string_view rest = text.substr(mark + kMark.size());
  FrameInfo frame{.name = text.substr(0, mark), .module = take_until(rest, ')')};
  if (rest.empty() || rest.starts_with(" + ")) return frame;
  if (!take_prefix(rest, " (") || !take_suffix(rest, ")")) return std::nullopt;
  frame.line = take_final_number(rest).value_or(0);
  frame.file = rest;
  return frame;
}

// A final `[7]` is an index into the sources, which only repeat the URL. It differs by process.
std::string_view without_source_index(std::string_view text) {
  return text.substr(0, find_opening(text, '[', ']'));
}

std::optional<FrameInfo> parse_script(std::string_view text) {
  text = without_source_index(text);
  FrameInfo frame;
  if (const size_t open = text.rfind(" ("); open != kNotFound && take_suffix(text, ")")) {
    frame.name = text.substr(0, open);
    text.remove_prefix(open + 2);
  } else if (contains(text, " ")) {
    return std::nullopt;
  }
  const std::optional<uint32_t> line_or_column = take_final_number(text);
  if (!line_or_column) return std::nullopt;
  frame.first_line = take_final_number(text).value_or(*line_or_column);
  // A script that another has loaded is `loader -> script`.
  constexpr std::string_view kArrow = " -> ";
  const size_t arrow = text.rfind(kArrow);
  frame.file = arrow == kNotFound ? text : text.substr(arrow + kArrow.size());
  return frame;
}

}  // namespace

FrameInfo parse_location(std::string_view text) {
  if (const std::optional<FrameInfo> frame = parse_native(text)) return *frame;
  if (const std::optional<FrameInfo> frame = parse_script(text)) return *frame;
  const bool is_url = contains(text, "://") && !contains(text, " ");
  return {.name = is_url ? without_source_index(text) : text};
}

}  // namespace flamekit::firefox
