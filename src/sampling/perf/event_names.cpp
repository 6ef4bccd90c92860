#include "sampling/perf/event_names.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit::sampling {
namespace {

struct NamedEvent {
  EventCode code;
  std::string_view name;
  std::string_view alias;
};

constexpr NamedEvent kNamedEvents[] = {
    {kCpuCycles, "cycles", "cpu-cycles"},
    {{kHardwareType, 1}, "instructions"},
    {{kHardwareType, 2}, "cache-references"},
    {{kHardwareType, 3}, "cache-misses"},
    {{kHardwareType, 4}, "branches", "branch-instructions"},
    {{kHardwareType, 5}, "branch-misses"},
    {{kHardwareType, 6}, "bus-cycles"},
    {{kHardwareType, 7}, "stalled-cycles-frontend"},
    {{kHardwareType, 8}, "stalled-cycles-backend"},
    {{kHardwareType, 9}, "ref-cycles"},
    {kCpuClock, "cpu-clock"},
    {{kSoftwareType, 1}, "task-clock"},
    {{kSoftwareType, 2}, "page-faults", "faults"},
    {kContextSwitches, "context-switches", "cs"},
    {{kSoftwareType, 4}, "cpu-migrations", "migrations"},
    {{kSoftwareType, 5}, "minor-faults"},
    {{kSoftwareType, 6}, "major-faults"},
};

}  // namespace

std::string name_of_event(EventCode code) {
  // On a hybrid CPU, the top half says which kind of core counts.
  if (code.type == kHardwareType) code.config &= UINT32_MAX;
  for (const NamedEvent& event : kNamedEvents) {
    if (event.code == code) return std::string(event.name);
  }
  if (code.type == kTracepointType) return fmt::format("tracepoint-{}", code.config);
  if (code.type == kRawType) return fmt::format("r{:x}", code.config);
  return fmt::format("event-{}-{:#x}", code.type, code.config);
}

std::optional<EventCode> find_event(std::string_view name) {
  for (const NamedEvent& event : kNamedEvents) {
    if (!name.empty() && (name == event.name || name == event.alias)) return event.code;
  }
  const auto raw = take_prefix(name, "r") ? parse_integer<uint64_t>(name, 16) : std::nullopt;
  return raw ? std::optional(EventCode{kRawType, *raw}) : std::nullopt;
}

std::vector<std::string_view> known_event_names() {
  std::vector<std::string_view> names;
  for (const NamedEvent& event : kNamedEvents) names.push_back(event.name);
  return names;
}

}  // namespace flamekit::sampling
