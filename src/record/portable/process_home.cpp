#include "record/process_maps.h"

namespace flamekit {

std::function<sampling::ProcessHome(int32_t pid)> make_home_finder() {
  return [](int32_t pid) { return sampling::ProcessHome{"", pid}; };
}

}  // namespace flamekit
