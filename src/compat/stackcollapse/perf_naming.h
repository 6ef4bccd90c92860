// How stackcollapse-perf.pl names threads and frames. People search and compare these names, so
// they follow the script even where flamekit's own are better.
#pragma once

#include <string>
#include <vector>

#include "model/builder.h"

namespace flamekit::compat {

struct PerfNaming {
  bool shows_pid = false;
  bool shows_tid = false;  // with the pid
  bool shows_unknown_addresses = false;
  bool shows_source_lines = false;
  bool marks_kernel = false;
  bool marks_jit = false;
  bool marks_bitcoin = false;
  bool is_java = false;  // class names lose their `L`
};

// `Web_Content`, `Web_Content-4100` or `Web_Content-4100/4108`.
std::string perf_thread_name(const ThreadInfo& thread, const PerfNaming& naming);

// `frame` has its raw name. A JIT's `outer->inner` gives several names, root first.
std::vector<std::string> perf_frame_names(const FrameInfo& frame, const PerfNaming& naming);

}  // namespace flamekit::compat
