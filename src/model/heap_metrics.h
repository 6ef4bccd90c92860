// What the metrics of every heap profile are called, so that any two can be merged or compared.
//
// A measure is a metric in bytes, and has a twin in objects: `live` and `live-objects`.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "model/builder.h"

namespace flamekit {

namespace heap_measure {
inline constexpr std::string_view kAllocated = "allocated";  // every object
inline constexpr std::string_view kLive = "live";  // not freed when the profile was written
inline constexpr std::string_view kPeak = "peak";  // live when the most bytes first were
}  // namespace heap_measure

// The same three of anonymous mappings, in bytes only.
inline constexpr std::string_view kMappingMetrics[] = {"mapped", "mapped-live", "mapped-peak"};

MetricId heap_bytes(ProfileBuilder& profile, std::string_view measure);
MetricId heap_objects(ProfileBuilder& profile, std::string_view measure);

// For each measure, its bytes and then its objects.
std::vector<MetricId> heap_metrics(ProfileBuilder& profile,
                                   std::initializer_list<std::string_view> measures);

}  // namespace flamekit
