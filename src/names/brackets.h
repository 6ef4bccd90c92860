// Walks over a name's outermost level, past what its brackets and operators hold.
#pragma once

#include <string_view>

namespace flamekit {

// If a C++ operator's name starts at `at`, where its punctuation ends; else `at`.
size_t skip_operator(std::string_view name, size_t at);

// Just past the bracket that closes the one at `open`, or the end of a name that was cut short.
size_t skip_group(std::string_view name, size_t open);

// The next place after `at` that is outside all brackets and operator names.
size_t next_top_level(std::string_view name, size_t at);

size_t find_top_level(std::string_view name, std::string_view wanted);

}  // namespace flamekit
