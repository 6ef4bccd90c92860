// The watcher's side of `record --live`.
#pragma once

#include "cli/exploring/recorder_process.h"
#include "console/console.h"
#include "pipeline/load.h"
#include "terminal/explorer.h"

namespace flamekit::cli {

struct Watch {
  std::string title;
  LoadOptions loading;
  terminal::Exploration exploration;  // without a subject
  bool starts_with_whole_run = false;
};

// Shows the recording until it ends or the user leaves, sees it saved, and returns its exit status.
int watch_recorder(RecorderProcess& recorder, const terminal::Terminal& terminal, Watch watch,
                   Console& console);

}  // namespace flamekit::cli
