#include "formats/traces/ctf/packet_writer.h"

#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "formats/traces/ctf/folder.h"

namespace flamekit::ctf {

PacketWriter& PacketWriter::event(OwnEvent id, uint64_t time, int64_t pid, int64_t tid) {
  // Readers seek by packets, and lose a whole one where a file is cut off.
  constexpr size_t kPacketBytes = size_t{64} * 1024;
  if (events_.size() >= kPacketBytes) flush();
  if (events_.empty()) first_time_ = time;
  last_time_ = time;
  return numbers(id, time, pid, tid);
}

// A string is UTF-8 that ends at its first zero byte.
PacketWriter& PacketWriter::text(std::string_view value) {
  if (consists_of(value, [](char c) { return c != 0 && (c & 0x80) == 0; })) {
    events_ += std::exchange(value, {});
  }
  while (!value.empty()) {
    const char32_t character = take_character(value);
    append_utf8(events_, character == 0 ? kReplacementCharacter : character);
  }
  events_ += '\0';
  return *this;
}

void PacketWriter::flush() {
  constexpr size_t kHeaderBytes = sizeof kStreamMagic + 4 * sizeof(uint64_t);
  const uint64_t bits = (kHeaderBytes + events_.size()) * 8;
  std::string header;
  append_little_endian(header, kStreamMagic);
  for (const uint64_t field : {first_time_, last_time_, bits, bits}) {
    append_little_endian(header, field);
  }
  output_.write(header);
  output_.write(events_);
  events_.clear();
}

}  // namespace flamekit::ctf
