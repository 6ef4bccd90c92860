// The events of a recording. Each one's attributes say which fields its records have.
#pragma once

#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/id.h"
#include "sampling/located_sample.h"

namespace flamekit::sampling {

// The bits of `sample_type`, as in linux/perf_event.h.
enum class Field : uint8_t {
  ip,
  tid,
  time,
  address,
  counters,
  call_chain,
  id,
  cpu,
  period,
  stream_id,
  raw,
  branches,
  user_registers,
  user_stack,
  identifier = 16,
};

struct Event {
  // From a struct perf_event_attr of any age: what it is too short for is zero.
  static Event parse(std::string_view attributes, std::endian order);

  bool has(Field field) const { return (sample_type >> static_cast<unsigned>(field) & 1) != 0; }

  // In bytes, if each of them takes one word.
  uint64_t size_of(std::initializer_list<Field> fields) const;

  // Its samples show where threads left the CPU.
  bool samples_switches() const;

  // Its samples show who woke a thread.
  bool samples_wakeups() const {
    return name == "sched:sched_waking" || name == "sched:sched_wakeup";
  }

  // Its samples are made by the BPF program of `perf record --off-cpu`.
  bool is_off_cpu_time() const { return name == "offcpu-time"; }

  std::string name;
  std::string_view modifier;  // `:u` or `:k`, if it samples only user code or only the kernel
  uint32_t type = 0;
  uint64_t config = 0;
  uint64_t fixed_period = 0;  // zero if the kernel tunes the period to a frequency
  uint64_t sample_type = 0;
  uint64_t read_format = 0;
  uint64_t branch_type = 0;
  uint64_t register_mask = 0;
  size_t most_chain_frames = 0;
  bool is_inherited = false;
  bool has_trailers = false;  // records other than samples end with a thread, a time and an id
  bool has_own_clock = false;
  bool reports_switches = false;
  bool is_metric = true;  // or else it only serves the account of waits

  // Where a wake-up's fields have the thread. Kernels for real time have moved it.
  size_t woken_offset = 24;
};

class EventTable {
 public:
  using IdType = EventId;

  EventId add(Event event) { return events_.add(std::move(event)); }

  // The kernel gives an event one id on each CPU and thread.
  void add_kernel_id(EventId event, uint64_t id) { by_kernel_id_[id] = event; }
  EventId find_kernel_id(uint64_t id) const;  // or `kNo`

  // The event whose layout a record has, given the record without its header.
  EventId event_of_sample(ByteReader body) const;
  EventId event_of_trailer(ByteReader body) const;

  // Events with one name would be one metric, so those that were given the same are told apart.
  IdVector<EventId, std::string> distinct_names() const;

  Event& operator[](EventId id) { return events_[id]; }
  const Event& operator[](EventId id) const { return events_[id]; }
  size_t size() const { return events_.size(); }
  auto begin() const { return events_.begin(); }
  auto end() const { return events_.end(); }

 private:
  IdVector<EventId, Event> events_;
  HashMap<uint64_t, EventId> by_kernel_id_;
};

}  // namespace flamekit::sampling
