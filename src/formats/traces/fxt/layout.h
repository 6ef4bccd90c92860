// The numbers and bit fields of the Fuchsia Trace Format. A file is a series of records, and a
// record is whole 64-bit words, of which the first is its header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace flamekit::fxt {

inline constexpr uint64_t kMagic = 0x0016'5478'4604'0010;
inline constexpr std::string_view kOwnProvider = "flamekit";
inline constexpr size_t kWordBytes = 8;
inline constexpr uint64_t kNanosecondsPerSecond = 1'000'000'000;

constexpr size_t padded(size_t bytes) { return (bytes + kWordBytes - 1) / kWordBytes * kWordBytes; }

// A range of bits in a header.
template <class Value = uint32_t>
struct Bits {
  unsigned first;
  unsigned last;

  constexpr uint64_t most() const { return (uint64_t{2} << (last - first)) - 1; }
  constexpr Value of(uint64_t word) const { return static_cast<Value>(word >> first & most()); }
  constexpr uint64_t operator()(Value value) const { return static_cast<uint64_t>(value) << first; }
};

enum class RecordType : uint8_t {
  metadata,
  initialization,
  string,
  thread,
  event,
  blob,
  user_object,
  kernel_object,
  scheduling,
  log,
  profiler,
  large = 15,
};

enum class MetadataType : uint8_t { provider_info = 1, provider_section, provider_event };

enum class EventType : uint8_t {
  instant,
  counter,
  begin,
  end,
  complete,
  async_begin,
  async_instant,
  async_end,
  flow_begin,
  flow_step,
  flow_end,
};

enum class SchedulingType : uint8_t { thread_wakeup = 2 };

enum class ArgumentType : uint8_t {
  null,
  int32,
  uint32,
  int64,
  uint64,
  real,
  string,
  pointer,
  object_id,
  boolean,
};

enum class ObjectType : uint8_t { process = 1, thread };

// 0 is the empty string. With this bit, the rest is the size of a text that follows in the record;
// without it, an index into the string table.
using StringRef = uint32_t;
inline constexpr StringRef kInlineString = 0x8000;

// An index into the thread table, or this: the ids of the process and the thread follow.
using ThreadRef = uint32_t;
inline constexpr ThreadRef kInlineThread = 0;

namespace record_bits {
inline constexpr Bits<RecordType> kType{0, 3};
inline constexpr Bits<> kWords{4, 15};
inline constexpr Bits<> kLargeWords{4, 35};
}  // namespace record_bits

namespace metadata_bits {
inline constexpr Bits<MetadataType> kType{16, 19};
inline constexpr Bits<> kProvider{20, 51};
inline constexpr Bits<> kNameSize{52, 59};
inline constexpr Bits<> kEvent{52, 55};
}  // namespace metadata_bits

namespace string_bits {
inline constexpr Bits<> kIndex{16, 30};
inline constexpr Bits<> kSize{32, 46};
}  // namespace string_bits

namespace thread_bits {
inline constexpr Bits<> kIndex{16, 23};
}  // namespace thread_bits

namespace event_bits {
inline constexpr Bits<EventType> kType{16, 19};
inline constexpr Bits<> kArguments{20, 23};
inline constexpr Bits<> kThread{24, 31};
inline constexpr Bits<> kCategory{32, 47};
inline constexpr Bits<> kName{48, 63};
}  // namespace event_bits

namespace object_bits {
inline constexpr Bits<ObjectType> kType{16, 23};  // of a kernel object
inline constexpr Bits<> kThread{16, 23};          // of a user's object
inline constexpr Bits<> kName{24, 39};
inline constexpr Bits<> kArguments{40, 43};
}  // namespace object_bits

namespace scheduling_bits {
inline constexpr Bits<> kCpu{20, 35};
inline constexpr Bits<SchedulingType> kType{60, 63};
}  // namespace scheduling_bits

namespace log_bits {
inline constexpr Bits<> kSize{16, 30};
inline constexpr Bits<> kThread{32, 39};
}  // namespace log_bits

namespace argument_bits {
inline constexpr Bits<ArgumentType> kType{0, 3};
inline constexpr Bits<> kWords{4, 15};
inline constexpr Bits<> kName{16, 31};
inline constexpr Bits<> kValue{32, 63};
inline constexpr Bits<> kString{32, 47};
}  // namespace argument_bits

// The argument of a thread's object that names its process.
inline constexpr std::string_view kProcessArgument = "process";

// flamekit's own arguments on the processes of a synthetic timeline: the name without the mark
// that viewers show, and what the nanoseconds stand for.
inline constexpr std::string_view kPlainNameArgument = "flamekit.name";
inline constexpr std::string_view kMetricArgument = "flamekit.metric";
inline constexpr std::string_view kUnitArgument = "flamekit.unit";

}  // namespace flamekit::fxt
