#include "base/error.h"
#include "record/recorder.h"

namespace flamekit {

std::vector<Recorder> samplers() { return {}; }

const Recorder& heap_recorder() {
  throw UsageError("--heap needs Linux; on macOS, record with Instruments' Allocations template");
}

}  // namespace flamekit
