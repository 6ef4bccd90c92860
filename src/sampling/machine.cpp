#include "sampling/machine.h"

#include <sys/utsname.h>

namespace flamekit::sampling {

Machine Machine::this_one() {
  utsname names{};
  uname(&names);
  Machine machine{.host_name = names.nodename, .kernel_release = names.release};
  machine.set_architecture(names.machine);
  return machine;
}

void Machine::set_architecture(std::string_view name) {
  architecture = Architecture::other;
  if (name == "x86_64") architecture = Architecture::x86_64;
  if (name == "aarch64" || name == "arm64") architecture = Architecture::arm64;
}

bool Machine::is_this_one() const {
  const Machine here = this_one();
  return host_name == here.host_name && kernel_release == here.kernel_release;
}

std::string Machine::build_id_of(std::string_view path) const {
  const auto found = build_ids.find(path);
  return found != build_ids.end() ? found->second : "";
}

}  // namespace flamekit::sampling
