// A call tree from Instruments: exported as CSV, or copied with Edit > Deep Copy. The two differ
// only in their delimiter.
#pragma once

#include "formats/reader.h"

namespace flamekit::instruments {

extern const Reader kCsvReader;
extern const Reader kDeepCopyReader;

}  // namespace flamekit::instruments
