#include <algorithm>

#include "record/drivers/driver_run.h"

namespace flamekit {
namespace {

template <const DrivenProfiler& Profiler>
Recorder driven() {
  return {Profiler.name, [](RecordContext& context) { return record_with(Profiler, context); }};
}

}  // namespace

bool Recorder::is_sampler() const {
  return name == kHeapRecorderName || std::ranges::count(samplers(), name, &Recorder::name) > 0;
}

std::span<const Recorder> recorders() {
  static const std::vector<Recorder> table = [] {
    std::vector<Recorder> all = samplers();
    all.insert(all.end(),
               {driven<kXctrace>(), driven<kSample>(), driven<kDtrace>(), driven<kBpftrace>()});
    return all;
  }();
  return table;
}

}  // namespace flamekit
