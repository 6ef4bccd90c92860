#include "record/recorder.h"

namespace flamekit {

std::vector<Recorder> samplers() { return {}; }

}  // namespace flamekit
