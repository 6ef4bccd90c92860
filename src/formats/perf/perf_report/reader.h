// The text of `perf report --stdio -g folded`: a table whose rows are each followed by their call
// chains, as `value frame;frame`.
#pragma once

#include "formats/reader.h"

namespace flamekit::perf_report {

extern const Reader kReader;

}  // namespace flamekit::perf_report
