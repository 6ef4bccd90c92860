// How a recording spells numbers, text and events. Each function throws Damage at a fault.
#pragma once

#include <string>

#include "base/bytes.h"

namespace flamekit::jfr {

// Seven bits a byte, lowest first, except that a ninth byte has eight.
inline uint64_t read_varint(ByteReader& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 56; shift += 7) {
    const auto byte = bytes.read<uint8_t>();
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  return value | uint64_t{bytes.read<uint8_t>()} << 56;
}

// The JVM's own UTF-8 spells each half of a surrogate pair as a character.
std::string from_modified_utf8(std::string_view bytes);

// The byte that starts a string.
enum class TextCoding : uint8_t { null, empty, pooled, utf8, utf16, latin1 };

// As UTF-8. The string must not be a pooled one.
std::string read_text(ByteReader& bytes);
void skip_text(ByteReader& bytes);

inline constexpr uint64_t kMetadataEvent = 0;
inline constexpr uint64_t kCheckpointEvent = 1;

struct RawEvent {
  uint64_t type;
  ByteReader fields;
};

RawEvent read_event(ByteReader& bytes);

}  // namespace flamekit::jfr
