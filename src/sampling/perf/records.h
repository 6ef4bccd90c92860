// The records that the kernel writes, as in linux/perf_event.h. Views point into a record's bytes.
#pragma once

#include <optional>

#include "sampling/map_record.h"
#include "sampling/perf/events.h"

namespace flamekit::sampling {

enum class RecordType : uint32_t {
  map = 1,
  lost = 2,
  rename = 3,
  exit = 4,
  throttle = 5,
  fork = 7,
  sample = 9,
  map_with_identity = 10,
  hardware_trace_data = 11,
  lost_samples = 13,
  context_switch = 14,
  cpu_wide_switch = 15,
  kernel_symbol = 17,
  deferred_chain = 22,

  // perf's own, which only files have.
  attributes = 64,
  tracing_data = 66,
  build_id = 67,
  finished_round = 68,
  hardware_trace = 71,
  hardware_trace_error = 72,
  event_update = 78,
  feature = 80,
  compressed = 81,
  compressed_with_size = 83,
};

enum class CpuMode : uint8_t { unknown, kernel, user, hypervisor, guest_kernel, guest_user };

struct RecordHeader {
  static constexpr size_t kBytes = 8;

  // Throws Damage if the size cannot be right.
  static RecordHeader read(ByteReader& bytes);

  CpuMode mode() const { return static_cast<CpuMode>(misc & 7); }

  // A mapping of data, a rename by exec, a fork that perf made up, or a switch away from the CPU.
  bool has_main_flag() const { return (misc & 1 << 13) != 0; }

  bool is_preemption() const { return (misc & 1 << 14) != 0; }  // of a switch

  RecordType type{};
  uint16_t misc = 0;
  uint16_t size = 0;  // with the header
};

inline constexpr uint64_t kUntimed = 0;

// Whom a record is about, and when.
struct Stamp {
  TaskIds task;
  uint64_t time = kUntimed;
  bool is_total = false;  // of the whole recording, so it follows all that has a time
};

Stamp read_stamp(const EventTable& events, RecordType type, ByteReader body);

struct CounterValue {
  uint64_t kernel_id = 0;
  uint64_t value = 0;
};

// The vectors are kept from one sample to the next.
struct SampleRecord {
  void parse(const Event& event, ByteReader body);

  // From perf's BPF sampler of off-CPU time: the ids of the thread that waited, in one word.
  std::optional<uint64_t> waiter;
  std::optional<uint64_t> ip;
  uint64_t period = 0;
  std::vector<CounterValue> counters;
  std::vector<uint64_t> chain;       // leaf first, with markers
  std::optional<ByteReader> fields;  // a tracepoint's
  std::vector<uint64_t> lbr_calls;   // the addresses of the open calls, innermost first
  std::vector<uint64_t> registers;   // those of the event's mask, if the thread has any
  bool is_64_bit = false;
  std::string_view stack;
  bool is_stack_cut = false;
};

void read_words(ByteReader& body, uint64_t count, std::vector<uint64_t>& words);

// Up to the first zero byte, or to the end.
std::string_view read_name(ByteReader& body);

MapRecord parse_map(const RecordHeader& header, ByteReader body);

}  // namespace flamekit::sampling
