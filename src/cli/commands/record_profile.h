// From a running program to a profile.
#pragma once

#include "pipeline/load.h"
#include "record/recorder.h"

namespace flamekit::cli {

struct RecordedProfile {
  LoadedProfile loaded;
  int exit_status = 0;  // the command's
};

RecordedProfile record_profile(const Recorder& recorder, const RecordRequest& request,
                               const LoadOptions& options,
                               std::function<void(const RecordProgress&)> show_progress);

// A name for what is recorded, fit for a file.
std::string subject_of(const RecordRequest& request);

}  // namespace flamekit::cli
