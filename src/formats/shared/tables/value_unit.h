// The units of sample types, as pprof spells them. OpenTelemetry's profiles took those over, and
// also use UCUM's symbols.
#pragma once

#include <string_view>

#include "model/profile.h"

namespace flamekit {

struct ValueUnit {
  std::string_view base;  // the metric's unit
  int64_t scale = 1;      // from the file's unit to that
};

// A unit that has no meaning here stays as it is, and the result then points into `unit`.
ValueUnit read_value_unit(std::string_view type, std::string_view unit);

std::string_view spell_value_unit(const Metric& metric);

}  // namespace flamekit
