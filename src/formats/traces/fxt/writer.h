// Writes Fuchsia Trace Format.
#pragma once

#include "formats/writer.h"

namespace flamekit::fxt {

extern const Writer kWriter;

}  // namespace flamekit::fxt
