// Finds the samples in one block of `perf script` text.
#pragma once

#include "formats/perf/perf_script/layout.h"
#include "formats/shared/stacks/stack_records.h"

namespace flamekit::perf_script {

void scan_samples(const Layout& layout, BlockScan<Heading>& scan);

// A RecordSplitter: everything before the last sample that starts in `lines`.
size_t whole_samples(const Layout& layout, std::string_view lines);

}  // namespace flamekit::perf_script
