// How much of a profile one kind of trouble affects, and in which modules.
#pragma once

#include <map>
#include <string>

#include "model/diagnostics.h"
#include "model/weight.h"

namespace flamekit::sampling {

// A little trouble is normal: programs start, and stubs have no names.
inline constexpr double kNotableShare = 0.02;

class ModuleShares {
 public:
  // `module` may be empty.
  void add(std::string_view module, Weight weight);

  // As in "34% of the profile (libz.so.1 30%, app 4%)", if the share is over `least`.
  void report(const Reason& reason, Weight whole, Diagnostics& diagnostics,
              double least = kNotableShare) const;

 private:
  std::map<std::string, Weight, std::less<>> weights_;
  Weight total_;
};

}  // namespace flamekit::sampling
