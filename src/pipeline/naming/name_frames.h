// The one step, after reading, that makes the names that are shown from what the profiler gave.
#pragma once

#include <optional>

#include "model/builder.h"
#include "model/diagnostics.h"
#include "names/tidy.h"

namespace flamekit {

struct NameOptions {
  // Without a style, symbols are tidied, and functions that came with a name keep it.
  std::optional<NameStyle> style;
  bool expects_mono = false;  // take symbols for Mono's even where no module shows it
  bool demangles_swift = true;

  // What must be read, for an output that has these needs.
  Needs reading_needs(Needs needs) const;
};

// Names every function, and then drops the symbols unless they are among the `needs`. Frames that
// are then alike, such as overloads, become one.
void name_frames(Profile& profile, const NameOptions& options, Needs needs,
                 Diagnostics& diagnostics);

}  // namespace flamekit
