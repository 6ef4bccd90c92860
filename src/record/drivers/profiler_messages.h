// What another profiler printed besides its result. Each has its own words for a loss, and new
// releases have new ones, so every line that is not known to be routine is passed on.
#pragma once

#include <functional>

#include "model/diagnostics.h"

namespace flamekit {

class ProfilerMessages {
 public:
  ProfilerMessages(std::string_view text, const std::function<bool(std::string_view)>& is_routine);

  // On one line. Empty if it had nothing to say.
  const std::string& summary() const { return summary_; }

  void report(Diagnostics& diagnostics) const;

 private:
  std::string summary_;
  bool tells_of_trouble_ = false;
};

}  // namespace flamekit
