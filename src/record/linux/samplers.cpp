#include "record/linux/heap/heap_recording.h"
#include "record/linux/recording.h"

namespace flamekit {

std::vector<Recorder> samplers() {
  return {{"perf", record_with_perf_events}, {"ptrace", record_with_ptrace}};
}

const Recorder& heap_recorder() {
  static const Recorder recorder{kHeapRecorderName, heap::record};
  return recorder;
}

}  // namespace flamekit
