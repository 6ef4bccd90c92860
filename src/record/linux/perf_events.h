// The sampler that asks the kernel for samples, with perf_event_open.
#pragma once

#include "record/recorder.h"

namespace flamekit {

int record_with_perf_events(RecordContext& context);

}  // namespace flamekit
