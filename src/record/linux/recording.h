// flamekit's own samplers on Linux, at work on one recording.
#pragma once

#include "record/recorder.h"

namespace flamekit {

// With perf events where the kernel allows them, and otherwise with ptrace.
int record_with_perf_events(RecordContext& context);

int record_with_ptrace(RecordContext& context);

}  // namespace flamekit
