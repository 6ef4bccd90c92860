// Records what a command allocates, through the library in `preload/`.
#pragma once

#include "record/recorder.h"

namespace flamekit::heap {

int record(RecordContext& context);

}  // namespace flamekit::heap
