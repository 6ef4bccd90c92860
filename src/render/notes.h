// A profile's diagnostics as people read them, in `flamekit info` and on the page.
#pragma once

#include <string>
#include <vector>

#include "model/diagnostics.h"

namespace flamekit {

struct WordedNote {
  Severity severity = Severity::note;
  std::string code;
  std::string message;  // with its input and place; not yet safe for any output
  std::string cure;     // may be empty

  // Whether the profile is the worse for it. The others only say how it was made or read.
  bool is_problem = false;
};

// The worst come first: skipped input, then the other problems by how much of the profile they
// affect, then the rest. A warning that gives no share may affect all of it.
std::vector<WordedNote> worded_notes(const Diagnostics& diagnostics);

}  // namespace flamekit
