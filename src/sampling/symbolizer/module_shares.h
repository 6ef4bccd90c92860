// How much of a profile one kind of trouble affects, and in which modules.
#pragma once

#include <map>
#include <optional>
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

  Weight total() const { return total_; }

  // As in "34% of the profile (libz.so.1 30%, app 4%)".
  std::string describe(Weight whole) const;

  // As in " (in libz.so.1, app)", or with their shares of a `whole`. Empty if no module is known.
  std::string list_modules(std::optional<Weight> whole = std::nullopt) const;

  // With that description, if the share is notable.
  void report(const Reason& reason, Weight whole, Diagnostics& diagnostics) const;

 private:
  std::map<std::string, Weight, std::less<>> weights_;
  Weight total_;
};

}  // namespace flamekit::sampling
