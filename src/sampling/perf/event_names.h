// The names of the events that every Linux kernel knows, as perf spells them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flamekit::sampling {

// `type` and `config` of struct perf_event_attr.
struct EventCode {
  uint32_t type = 0;
  uint64_t config = 0;

  bool operator==(const EventCode&) const = default;
};

inline constexpr uint32_t kHardwareType = 0;
inline constexpr uint32_t kSoftwareType = 1;
inline constexpr uint32_t kTracepointType = 2;
inline constexpr uint32_t kCacheType = 3;
inline constexpr uint32_t kRawType = 4;

inline constexpr EventCode kCpuCycles{kHardwareType, 0};
inline constexpr EventCode kCpuClock{kSoftwareType, 0};
inline constexpr EventCode kContextSwitches{kSoftwareType, 3};

std::string name_of_event(EventCode code);

// Also `r01c2`, for a CPU's own event by its number.
std::optional<EventCode> find_event(std::string_view name);

std::vector<std::string_view> known_event_names();

}  // namespace flamekit::sampling
