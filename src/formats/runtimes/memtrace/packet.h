// The packets of a memtrace file, and the numbers in them. All are little-endian.
#pragma once

#include "base/bytes.h"
#include "model/units.h"

namespace flamekit::memtrace {

inline constexpr size_t kMostHeaderBytes = 68;

enum class EventCode : uint8_t {
  trace_info = 0,
  location = 1,
  allocation = 2,
  promotion = 3,
  collection = 4,
  one_word = 101,  // from here on: a minor allocation of so many words, with one sample
  sixteen_words = 116,
};

// What the writer had in one slot of its backtrace cache when it began a packet.
struct CacheCheck {
  static constexpr uint16_t kNoSlot = 0xffff;

  uint16_t slot = kNoSlot;
  uint16_t successor = 0;
  uint64_t location = 0;
};

struct PacketHeader {
  uint64_t content_bytes = 0;
  uint64_t first_microsecond = 0;
  uint64_t last_microsecond = 0;
  uint16_t version = 0;
  int64_t pid = 0;
  uint16_t domain = 0;
  CacheCheck cache_check;
  uint64_t first_object = 0;
  uint64_t end_object = 0;
};

struct EventHeader {
  EventCode code;
  Nanoseconds time;
  bool is_in_packet;  // if not, the clock was set back, and `time` is that of the packet's end
};

// All three throw Damage.
PacketHeader read_packet_header(ByteReader& bytes);
EventHeader read_event_header(ByteReader& bytes, const PacketHeader& packet);
uint64_t read_varint(ByteReader& bytes);

}  // namespace flamekit::memtrace
