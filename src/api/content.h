// What the public classes keep out of sight.
#pragma once

#include "base/error.h"
#include "flamekit/flamekit.h"
#include "pipeline/load.h"

namespace flamekit::api {

// Read with `Needs::everything()`.
struct Profile::Content {
  LoadedProfile loaded;
};

// Runs `work`, and lets only the public kind of Error out.
template <class Work>
auto with_public_errors(const Work& work) {
  try {
    return work();
  } catch (const flamekit::Error& error) {
    throw Error(error.what());
  }
}

}  // namespace flamekit::api
