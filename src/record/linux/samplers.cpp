#include "record/linux/recording.h"

namespace flamekit {

std::vector<Recorder> samplers() {
  return {{"perf", record_with_perf_events}, {"ptrace", record_with_ptrace}};
}

}  // namespace flamekit
