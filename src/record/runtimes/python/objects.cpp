#include "record/runtimes/python/objects.h"

#include <algorithm>

#include "base/unicode.h"

namespace flamekit::runtimes::python {
namespace {

// Each character has `width` bytes.
std::string utf8_of(std::string_view characters, size_t width) {
  std::string text;
  for (; !characters.empty(); characters.remove_prefix(width)) {
    char32_t character = 0;
    std::memcpy(&character, characters.data(), width);
    // Python keeps the bytes of a path that it could not decode as lone surrogates.
    if (character >= 0xdc80 && character <= 0xdcff) {
      text.push_back(static_cast<char>(character & 0xff));
    } else {
      const bool is_valid = character < 0xd800 || (character > 0xdfff && character <= 0x10ffff);
      append_utf8(text, is_valid ? character : kReplacementCharacter);
    }
  }
  return text;
}

}  // namespace

std::optional<std::string> read_str(ProcessMemory& memory, const Layout& layout, uint64_t address) {
  constexpr uint64_t kMostCharacters = 4096;
  Fields fields;
  if (!fields.read(memory, address, std::max(layout.text.length, layout.text.state))) {
    return std::nullopt;
  }
  const uint32_t state = fields.at<uint32_t>(layout.text.state) >> layout.text.kind_bit;
  const size_t width = state & 7;
  const bool is_compact = (state & 8) != 0;
  const bool is_ascii = (state & 16) != 0;
  if (width != 1 && width != 2 && width != 4) return std::nullopt;

  // An instance of a subclass has its characters elsewhere.
  const std::optional<uint64_t> start =
      is_compact ? address + (is_ascii ? layout.text.ascii_header : layout.text.compact_header)
                 : memory.read(address + layout.text.compact_header);
  if (!start) return std::nullopt;
  const std::optional<std::string> characters =
      memory.bytes(*start, std::min(fields.at(layout.text.length), kMostCharacters) * width);
  return characters ? std::optional(utf8_of(*characters, width)) : std::nullopt;
}

std::optional<std::string> read_bytes(ProcessMemory& memory, const Layout& layout,
                                      uint64_t address) {
  constexpr uint64_t kMostBytes = 1 << 20;
  const std::optional<uint64_t> size = memory.read(address + layout.bytes.size);
  if (!size) return std::nullopt;
  return memory.bytes(address + layout.bytes.data, std::min(*size, kMostBytes));
}

}  // namespace flamekit::runtimes::python
