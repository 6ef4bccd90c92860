// Records by running another profiler, with no shell between, and reading what it wrote.
#pragma once

#include "record/drivers/driver.h"

namespace flamekit {

int record_with(const DrivenProfiler& profiler, RecordContext& context);

}  // namespace flamekit
