// Units, and amounts written for people. web/src/shared/units.ts writes them the same way; both
// are tested against tests/vectors/quantities.tsv.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/weight.h"

namespace flamekit {

using Nanoseconds = int64_t;

// A unit is a plural noun, and any noun will do. These ones have a meaning here.
namespace units {
inline constexpr std::string_view kNanoseconds = "ns";
inline constexpr std::string_view kBytes = "bytes";
inline constexpr std::string_view kSamples = "samples";
inline constexpr std::string_view kCycles = "cycles";
inline constexpr std::string_view kEvents = "events";
inline constexpr std::string_view kCount = "count";  // the input does not say
}  // namespace units

// Reads decimal seconds without passing through a double.
std::optional<Nanoseconds> parse_seconds(std::string_view text);

// The power of ten that turns a unit of time (`us`, `ms`, `s`) into nanoseconds.
std::optional<int> nanosecond_shift(std::string_view unit);

// `1,234,567.5`.
std::string group_digits(Weight amount);

// `1.24 s`, `38 MB`, `1,234 samples`; a bare number where the unit is unknown.
std::string format_quantity(Weight amount, std::string_view unit);

// `1.24 s of cpu-clock`.
std::string describe_amount(Weight amount, std::string_view metric, std::string_view unit);

// `12.3%`, with more places for small shares.
std::string format_share(double fraction);

}  // namespace flamekit
