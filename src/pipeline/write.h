// From a loaded profile to any output: shape it as the Writer asks, write it, and say what was
// lost.
#pragma once

#include "pipeline/load.h"
#include "pipeline/output_formats.h"
#include "pipeline/settings.h"
#include "render/draw_options.h"

namespace flamekit {

struct WriteOptions {
  ViewOptions view;
  std::string title;  // empty: the input's name
  FoldOptions folding;
  DrawOptions drawing;
  GivenOptions given;
  FleetOptions fleet;
};

// What the profile has to be loaded with.
Needs needs_of(const OutputFormat& format, const WriteOptions& options);

// For two outputs of one reading. Names are as the first wants them.
Needs needs_of_both(Needs first, Needs second);

// A copy with no more detail than one of those needs.
LoadedProfile copy_for(const LoadedProfile& loaded, Needs needs);

// Uses the profile up, since shaping a large one in place is what keeps memory small. Returns its
// diagnostics, and after them what the output could not carry and which options it does not take.
Diagnostics write_profile(LoadedProfile loaded, const OutputFormat& format,
                          const WriteOptions& options, Output& output);

}  // namespace flamekit
