#include "cli/options/fleet_options.h"

#include "cli/pushing/otel_variables.h"
#include "io/file_status.h"

namespace flamekit::cli {

FleetOptions fleet_options(const Arguments& inputs) {
  FleetOptions options{.attributes = resource_attributes()};
  for (const std::string& input : inputs) {
    if (const std::optional<InputStatus> status = status_of_input(input))
      options.end = std::max(options.end.value_or(0), status->modified);
  }
  return options;
}

Nanoseconds date_now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace flamekit::cli
