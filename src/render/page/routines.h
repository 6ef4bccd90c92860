// The instructions that a page carries: those of the costliest functions, as `top` lists them.
#pragma once

#include "base/json_writer.h"
#include "model/diagnostics.h"
#include "render/listing/instructions.h"

namespace flamekit {

struct PageRoutine {
  std::string title;
  std::vector<ListingRow> rows;
  std::vector<std::vector<FrameId>> frames;  // at each row, from which the page takes its costs
};

// What keeps instructions out that could have been in is reported, and is no error.
std::vector<PageRoutine> gather_routines(const Profile& profile, MetricId metric, MachineCode& code,
                                         const SourceOptions& sources, Diagnostics& diagnostics);

void write_routines(JsonWriter& json, std::span<const PageRoutine> routines);

}  // namespace flamekit
