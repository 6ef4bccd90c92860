#include "record/runtimes/jit_maps.h"

#include <unistd.h>

#include "symbols/perf_map.h"

namespace flamekit::runtimes {

void RequestedJitMaps::remove_all() {
  for (const auto& [pid, home] : homes_) {
    session_.maps().hold_jit_map(pid, home);
    unlink((home.root + perf_map_path(home.pid)).c_str());
  }
  homes_.clear();
}

}  // namespace flamekit::runtimes
