// bpftrace's maps, as text or JSON. Each map that is keyed by stacks is a metric.
#pragma once

#include "formats/reader.h"

namespace flamekit::bpftrace {

extern const Reader kReader;

}  // namespace flamekit::bpftrace
