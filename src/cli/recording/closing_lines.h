// What a recording says last: where the time or the memory went, and how to see more.
#pragma once

#include "pipeline/load.h"
#include "pipeline/output_formats.h"
#include "render/reports/report.h"

namespace flamekit::cli {

// The first few rows of `flamekit top` and of `top --waits`, or what the heap held.
Report closing_report(const LoadedProfile& loaded, const ViewOptions& view, const Filters& filters);

// Fit to be pasted into a shell.
std::string command_that_opens(const std::string& path, const OutputFormat& format);

}  // namespace flamekit::cli
