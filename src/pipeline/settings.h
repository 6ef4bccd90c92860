// Tells the user of options that were given in vain. They are never an error, so that one command
// line can serve several outputs.
#pragma once

#include <string_view>
#include <vector>

#include "formats/writer.h"

namespace flamekit {

struct GivenOption {
  std::string_view flag;  // such as `--title`
  Setting setting;
};
using GivenOptions = std::vector<GivenOption>;

Settings settings_in(const GivenOptions& given);

// `output` is what takes only the `taken` ones, as the user would call it.
void report_idle_options(const GivenOptions& given, Settings taken, std::string_view output,
                         Diagnostics& diagnostics);

}  // namespace flamekit
