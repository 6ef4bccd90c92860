// A call graph in Graphviz's DOT language, laid out as pprof's is.
#pragma once

#include "formats/writer.h"

namespace flamekit {

extern const Writer kDotWriter;

}  // namespace flamekit
