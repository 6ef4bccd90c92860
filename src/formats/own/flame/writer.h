// Writes flamekit's own format, which loses nothing.
#pragma once

#include "formats/writer.h"

namespace flamekit::flame {

extern const Writer kWriter;

// A whole file, for what embeds one. `metric` is to be its default.
std::string to_bytes(const Profile& profile, MetricId metric, const Diagnostics& notes);

}  // namespace flamekit::flame
