// The CPU Usage (Sampled) table of Windows Performance Analyzer or wpaexporter, as CSV.
#pragma once

#include "formats/reader.h"

namespace flamekit::wpa {

extern const Reader kReader;

}  // namespace flamekit::wpa
