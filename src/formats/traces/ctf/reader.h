// The Common Trace Format: a folder with traces in it or below it, decoded by libbabeltrace2.
//
// On damaged input that library can abort, crash or loop, so it runs in a process of its own, which
// hands the profile over as a .flame file.
#pragma once

#include "formats/reader.h"

namespace flamekit::ctf {

extern const Reader kReader;

// Whether reading `path` may fork, which is safe only while no other thread is at work.
bool may_name_traces(const std::string& path);

}  // namespace flamekit::ctf
