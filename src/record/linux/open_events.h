// The planned events, opened on every CPU for every thread, with one buffer for each CPU.
#pragma once

#include <poll.h>

#include "record/linux/event_plan.h"
#include "record/linux/ring_buffer.h"

namespace flamekit {

class OpenEvents {
 public:
  // Adds the events to `table`. Threads that have ended are passed over.
  OpenEvents(const std::vector<PlannedEvent>& plan, const std::vector<pid_t>& threads,
             size_t buffer_bytes, const Kernel& kernel, sampling::EventTable& table);

  void enable();
  void disable();

  // Returns early once a buffer has filled somewhat, a thread has ended, or a signal has come.
  void wait(std::chrono::milliseconds longest);
  void drain(const RingBuffer::Consumer& consume);

  // As the kernel lays them out.
  struct Totals {
    uint64_t count = 0;
    uint64_t time_running = 0;
    uint64_t lost = 0;  // records that found a buffer full; zero where the kernel does not say
  };

  // Of the events with this name, or without one, of all.
  Totals totals(std::string_view name = {}) const;

 private:
  void map_buffers(size_t wanted_bytes);

  std::vector<std::vector<File>> by_cpu_;  // the first of each owns the buffer
  std::vector<std::unique_ptr<RingBuffer>> buffers_;
  std::vector<pollfd> watched_;
};

}  // namespace flamekit
