#include "record/linux/open_events.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "record/linux/refusal.h"

namespace flamekit {
namespace {

sampling::EventId add_to_table(const PlannedEvent& planned, sampling::EventTable& table) {
  const std::string_view bytes(reinterpret_cast<const char*>(&planned.attributes),
                               sizeof planned.attributes);
  sampling::Event event = sampling::Event::parse(bytes, std::endian::native);
  event.name = planned.name;
  event.is_metric = planned.is_metric;
  event.woken_offset = planned.woken_offset.value_or(0);
  return table.add(std::move(event));
}

}  // namespace

OpenEvents::OpenEvents(const std::vector<PlannedEvent>& plan, const std::vector<pid_t>& threads,
                       size_t buffer_bytes, const Kernel& kernel, sampling::EventTable& table) {
  const std::vector<int> cpus = kernel.online_cpus();
  by_cpu_.resize(cpus.size());
  for (const PlannedEvent& planned : plan) {
    const sampling::EventId event = add_to_table(planned, table);
    for (const pid_t thread : threads) {
      for (size_t i = 0; i < cpus.size(); ++i) {
        const int result = open_on_cpu(kernel, planned.attributes, thread, cpus[i]);
        if (result == -ESRCH) break;
        if (result < 0) throw_refusal(kernel, {planned.name, thread, false, -result});
        by_cpu_[i].emplace_back(result, planned.name);
        uint64_t kernel_id = 0;
        ioctl(result, PERF_EVENT_IOC_ID, &kernel_id);
        table.add_kernel_id(event, kernel_id);
        if (&planned == &plan.front()) watched_.push_back({result, POLLIN});
      }
    }
  }
  std::erase_if(by_cpu_, [](const std::vector<File>& events) { return events.empty(); });
  map_buffers(buffer_bytes);
}

void OpenEvents::map_buffers(size_t wanted_bytes) {
  constexpr size_t kSmallestBytes = size_t{128} << 10;
  constexpr size_t kMostBytesInAll = size_t{256} << 20;
  for (size_t bytes = wanted_bytes; buffers_.size() < by_cpu_.size();) {
    if (bytes < kSmallestBytes) {
      throw Refused("cannot lock memory for the kernel's buffers",
                    "too little may be locked; stop other profilers, raise the limit with "
                    "ulimit -l, or run flamekit with sudo");
    }
    auto buffer = bytes * by_cpu_.size() <= kMostBytesInAll
                      ? RingBuffer::map(by_cpu_[buffers_.size()].front(), bytes)
                      : nullptr;
    if (buffer != nullptr) {
      buffers_.push_back(std::move(buffer));
    } else {
      buffers_.clear();
      bytes /= 2;
    }
  }
  for (const std::vector<File>& events : by_cpu_) {
    for (const File& event : std::span(events).subspan(1)) {
      if (ioctl(event.descriptor(), PERF_EVENT_IOC_SET_OUTPUT, events.front().descriptor()) != 0) {
        throw_system_error(event.name(), "share a buffer");
      }
    }
  }
}

void OpenEvents::enable() {
  for (const std::vector<File>& events : by_cpu_) {
    for (const File& event : events) ioctl(event.descriptor(), PERF_EVENT_IOC_ENABLE, 0);
  }
}

void OpenEvents::disable() {
  for (const std::vector<File>& events : by_cpu_) {
    for (const File& event : events) ioctl(event.descriptor(), PERF_EVENT_IOC_DISABLE, 0);
  }
}

void OpenEvents::wait(std::chrono::milliseconds longest) {
  // When the last thread has ended, its process is about to.
  const auto milliseconds =
      watched_.empty() ? std::min<int64_t>(longest.count(), 2) : longest.count();
  if (poll(watched_.data(), watched_.size(), static_cast<int>(milliseconds)) <= 0) return;
  std::erase_if(watched_, [](const pollfd& event) { return (event.revents & POLLHUP) != 0; });
}

void OpenEvents::drain(const RingBuffer::Consumer& consume) {
  for (const std::unique_ptr<RingBuffer>& buffer : buffers_) buffer->drain(consume);
}

OpenEvents::Totals OpenEvents::totals(std::string_view name) const {
  Totals totals;
  for (const std::vector<File>& events : by_cpu_) {
    for (const File& event : events) {
      Totals own;
      if (!name.empty() && event.name() != name) continue;
      if (read(event.descriptor(), &own, sizeof own) <= 0) continue;
      totals.count += own.count;
      totals.time_running += own.time_running;
      totals.lost += own.lost;
    }
  }
  return totals;
}

}  // namespace flamekit
