// From inputs to one profile: recognise, read, merge, symbolize, name, filter.
#pragma once

#include <string>
#include <vector>

#include "analysis/filters/filters.h"
#include "model/machine_code.h"
#include "pipeline/input_formats.h"
#include "pipeline/naming/name_frames.h"
#include "render/summary.h"

namespace flamekit {

class StoredRows;
class FrameNoise;

struct LoadOptions {
  Needs reading_needs() const { return names.reading_needs(named_needs()); }
  Needs named_needs() const { return filters.needs(needs); }

  // Keeps only so many values of each label, unless the filters go by labels and need them all.
  void keep_only_tag_values(size_t most) {
    read.most_tag_values = filters.needs({}).tags ? 0 : most;
  }

  const InputFormat* format = nullptr;  // null: recognise each input by its content
  ReadOptions read;
  NameOptions names;
  Limits limits;
  Filters filters;
  Needs needs;                  // of the output
  std::string metric;           // the one that merged inputs must share; empty for their default
  bool strict = false;          // warnings and skipped input are errors
  bool explains = false;        // say what share of the profile lacks names, and why
  bool keeps_binaries = false;  // open, as instructions may be asked for
  bool prefers_folded = false;  // for Austin's text, which is made to be piped into flamegraph.pl
  ProgressCallback progress;
};

struct LoadedProfile {
  Profile profile;
  std::vector<Origin> origins;
  Diagnostics diagnostics;
  IdVector<MetricId, Weight> unfiltered;          // the totals, if filters were applied
  std::shared_ptr<const FrameNoise> noise;        // of a difference whose noise can be judged
  std::shared_ptr<const StoredRows> stored_rows;  // if the profile has only their stand-ins
  bool is_result_of_query = false;
  std::shared_ptr<MachineCode> code;  // null for a profile that has no addresses of its own
};

LoadedProfile load_profile(Input& input, const LoadOptions& options);

// Merges the profiles at `paths`. No path, or "-", is standard input.
LoadedProfile load_profile(const std::vector<std::string>& paths, const LoadOptions& options);

// What `load_profile` does after reading, for a profile that came some other way.
LoadedProfile complete_profile(LoadedProfile loaded, const LoadOptions& options);

}  // namespace flamekit
