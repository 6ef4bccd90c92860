// Phrases that pictures and reports share, as plain text.
#pragma once

#include <string>

#include "model/profile.h"

namespace flamekit {

inline constexpr std::string_view kCaptionDot = " · ";

// `1.24 s of cpu-clock · 1,240 samples`.
std::string describe_total(const Profile& profile, MetricId metric);

// `1 pair`, `1,200 pairs`.
std::string describe_count(size_t count, std::string_view plural);

// `34 kB`.
std::string describe_bytes(uint64_t bytes);

// `1.24 s (12.5%)`.
std::string describe_part(Weight part, Weight whole, std::string_view unit);

// `1.2 s → 1.5 s (+25%)`.
std::string describe_change(Weight before, Weight after, std::string_view unit);

}  // namespace flamekit
