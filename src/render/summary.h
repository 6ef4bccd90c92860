// What `flamekit info` says about a profile, for people and for scripts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/diagnostics.h"
#include "model/origin.h"
#include "model/profile.h"

namespace flamekit {

struct Summary {
  const Profile& profile;
  MetricId metric;  // weighs the threads and the labels
  std::span<const Origin> origins;
  const Diagnostics& diagnostics;
};

std::string summary_text(const Summary& summary);
std::string summary_json(const Summary& summary);

}  // namespace flamekit
