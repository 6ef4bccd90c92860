// Fuchsia Trace Format: magic-trace, eio-trace, olly.
#pragma once

#include "formats/reader.h"

namespace flamekit::fxt {

extern const Reader kReader;

}  // namespace flamekit::fxt
