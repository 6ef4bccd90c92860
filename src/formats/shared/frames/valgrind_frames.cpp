#include "formats/shared/frames/valgrind_frames.h"

#include "formats/shared/frames/code_places.h"
#include "formats/shared/frames/mapped_code.h"

namespace flamekit {
namespace {

uint64_t take_valgrind_address(std::string_view& text) {
  if (!text.starts_with("0x")) return 0;
  return parse_address(take_until(text, ':')).value_or(0);
}

// Names end in parentheses too, but those hold no line number.
void take_valgrind_place(std::string_view& text, FrameInfo& frame) {
  const auto parts = split_last_brackets(text, '(', ')');
  if (!parts || !parts->before.ends_with(' ')) return;
  std::string_view place = parts->inside;
  if (take_prefix(place, "in ") || take_prefix(place, "within ")) {
    if (!is_unknown_symbol(place)) frame.module = place;
  } else if (const auto last_number = take_line_number(place)) {
    frame.line = take_line_number(place).value_or(*last_number);
    if (!is_unknown_symbol(place)) frame.file = place;
  } else {
    return;
  }
  text = parts->before;
}

FrameInfo parse_valgrind_frame(std::string_view text) {
  FrameInfo frame{.address = take_valgrind_address(text)};
  take_valgrind_place(text, frame);
  if (!is_unknown_symbol(trim(text))) frame.symbol = trim(text);
  return frame;
}

}  // namespace

StringId ValgrindFrames::intern(std::string_view text) {
  const StringId id = texts_.intern(text);
  if (known_.size() < texts_.size()) known_.add({take_valgrind_address(text)});
  return id;
}

FrameId ValgrindFrames::make_frame(StringId text, bool is_inlined) {
  FrameInfo info = parse_valgrind_frame(texts_[text]);
  info.inlined = is_inlined;
  return mapped_frame(profile_, info);
}

}  // namespace flamekit
