// Helps with a pattern that matches nothing, by finding the names that it nearly matches.
#pragma once

#include <span>
#include <string>

#include "analysis/filters/filters.h"

namespace flamekit {

// As in "--focus 'prase' matches no function; the nearest: parse, parse_all".
std::string describe_miss(std::string_view option, const Pattern& pattern, const Profile& profile);

// The same for a label's key. Empty if the profile has that label.
std::string describe_key_miss(std::string_view option, std::string_view key,
                              const Profile& profile);

// One such line for each filter that finds nothing in the profile.
std::vector<std::string> describe_misses(const Profile& profile, const Filters& filters);

}  // namespace flamekit
