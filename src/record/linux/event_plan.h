// Decides what to ask the kernel for. It tries what would be best, and settles for what is allowed.
#pragma once

#include "model/diagnostics.h"
#include "record/linux/kernel.h"
#include "record/request.h"

namespace flamekit {

inline constexpr Reason kNoWakers{
    Severity::note, "no-wakers",
    "waits have no wakers, as the kernel's tracepoints are out of reach",
    "run with sudo; before Linux 6.0, tracefs has to be mounted too"};

struct PlannedEvent {
  std::string name;
  perf_event_attr attributes{};

  // As in `sampling::Event`.
  bool is_metric = true;
  std::optional<size_t> woken_offset;
};

// For each CPU, if that much may be locked.
size_t wanted_buffer_bytes(const RecordRequest& request);

// The first event also reports mappings, threads and switches. Each is tried once on `thread`, and
// closed again before it can count. Throws if one cannot be had in any form.
std::vector<PlannedEvent> plan_events(const RecordRequest& request, pid_t thread,
                                      const Kernel& kernel, Diagnostics& diagnostics);

// As `Kernel::open_event`, but on a hybrid CPU it finds the counters of that kind of core.
int open_on_cpu(const Kernel& kernel, perf_event_attr attributes, pid_t thread, int cpu);

}  // namespace flamekit
