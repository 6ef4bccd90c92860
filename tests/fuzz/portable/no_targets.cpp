// The runtimes' readers serve only Linux's samplers.
#include "../targets.h"

namespace flamekit::test {

std::vector<FuzzTarget> runtime_targets() { return {}; }

}  // namespace flamekit::test
