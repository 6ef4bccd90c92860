#include "formats/runtimes/memtrace/packet.h"

#include <algorithm>

namespace flamekit::memtrace {
namespace {

constexpr uint32_t kPacketMagic = 0xc1fc1fc1;
constexpr uint16_t kNewestVersion = 3;
constexpr uint64_t kNanosecondsPerMicrosecond = 1000;

}  // namespace

PacketHeader read_packet_header(ByteReader& bytes) {
  const uint64_t start = bytes.offset();
  if (bytes.read<uint32_t>() != kPacketMagic) throw Damage(start, "no packet starts here");
  PacketHeader header;
  const uint64_t packet_bytes = bytes.read<uint32_t>() / 8;
  header.first_microsecond = bytes.read<uint64_t>();
  header.last_microsecond = bytes.read<uint64_t>();
  bytes.read<uint32_t>();  // how long the flush took
  header.version = bytes.read<uint16_t>();
  if (header.version == 0 || header.version > kNewestVersion) {
    throw Damage(start, "a packet's version is not 1, 2 or 3");
  }
  header.pid = bytes.read<int64_t>();
  if (header.version >= 3) header.domain = bytes.read<uint16_t>();
  header.cache_check = {bytes.read<uint16_t>(), bytes.read<uint16_t>(), bytes.read<uint64_t>()};
  header.first_object = bytes.read<uint64_t>();
  header.end_object = bytes.read<uint64_t>();

  const uint64_t header_bytes = bytes.offset() - start;
  if (packet_bytes < header_bytes) throw Damage(start, "a packet is shorter than its header");
  header.content_bytes = packet_bytes - header_bytes;
  if (std::max(header.first_microsecond, header.last_microsecond) >
      INT64_MAX / kNanosecondsPerMicrosecond) {
    throw Damage(start, "a packet's times are out of range");
  }
  return header;
}

// An event has only the low bits of its time, which wrap at most once in a packet.
EventHeader read_event_header(ByteReader& bytes, const PacketHeader& packet) {
  constexpr int kTimeBits = 25;
  constexpr uint64_t kTimeMask = (uint64_t{1} << kTimeBits) - 1;
  const auto word = bytes.read<uint32_t>();
  const uint64_t time = packet.first_microsecond + ((word - packet.first_microsecond) & kTimeMask);
  return {static_cast<EventCode>(word >> kTimeBits),
          static_cast<Nanoseconds>(std::min(time, packet.last_microsecond) *
                                   kNanosecondsPerMicrosecond),
          time <= packet.last_microsecond};
}

uint64_t read_varint(ByteReader& bytes) {
  switch (const auto first = bytes.read<uint8_t>()) {
    case 253: return bytes.read<uint16_t>();
    case 254: return static_cast<uint64_t>(int64_t{bytes.read<int32_t>()});
    case 255: return bytes.read<uint64_t>();
    default: return first;
  }
}

}  // namespace flamekit::memtrace
