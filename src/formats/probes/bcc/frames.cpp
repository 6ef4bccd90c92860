#include "formats/probes/bcc/frames.h"

#include "base/symbol_text.h"
#include "base/text.h"

namespace flamekit::bcc {
namespace {

// wakeuptime and stackcount -v print it without `0x`, padded to 16 columns.
bool starts_with_address_column(std::string_view text) {
  constexpr size_t kColumns = 16;
  return text.size() > kColumns + 1 && text[kColumns] == ' ' &&
         consists_of(trim_right(text.substr(0, kColumns)), is_hex);
}

FrameInfo parse_frame(std::string_view text, FrameKind kind) {
  FrameInfo frame{.verbatim = text, .kind = kind};
  if (take_suffix(text, "_[k]")) frame.kind = FrameKind::kernel;
  if (std::string_view rest = text; take_prefix(rest, "0x") || starts_with_address_column(text)) {
    frame.address = parse_integer<uint64_t>(take_word(rest), 16).value_or(0);
    if (!rest.empty()) text = trim_left(rest);
  }
  frame.symbol = text;
  const auto parts = split_last_brackets(text, '[', ']');
  if (!parts) return frame;
  const std::string_view name = trim_right(parts->before);
  const bool is_module =
      name == kUnknownName || without_offset(name) != name || text.ends_with(" [kernel]");
  if (!is_module) return frame;  // `f() [clone .cold]`
  frame.symbol = name;
  frame.module = parts->inside;
  if (frame.module == "kernel") frame.kind = FrameKind::kernel;
  return frame;
}

}  // namespace

FrameId make_frame(ProfileBuilder& profile, std::string_view text, FrameKind kind) {
  return profile.symbol_frame(parse_frame(text, kind));
}

}  // namespace flamekit::bcc
