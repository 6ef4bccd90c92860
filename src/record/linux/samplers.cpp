#include "record/linux/perf_events.h"
#include "record/recorder.h"

namespace flamekit {

std::vector<Recorder> samplers() { return {{"perf", record_with_perf_events}}; }

}  // namespace flamekit
