// The watcher's side of `record --live`.
#pragma once

#include "console/console.h"
#include "pipeline/load.h"
#include "record/keeping/glimpses.h"
#include "terminal/explorer.h"

namespace flamekit::cli {

struct Watch {
  std::string title;
  LoadOptions loading;
  terminal::Exploration exploration;  // without a subject
  bool is_of_heap = false;
};

// Forks. The child gets the way to its watcher, and goes on to record. The parent shows the
// recording until it ends or the user leaves, sees it saved, and gets its exit status.
std::variant<int, GlimpseSender> go_live(const Recorder& recorder, Watch watch, Console& console);

}  // namespace flamekit::cli
