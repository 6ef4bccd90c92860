// Why a thread is off the CPU. A wait's stack ends in a frame that names its reason, so every
// output shows that, and its row has the reason as a label.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace flamekit {

inline constexpr std::string_view kWallMetric = "wall";
inline constexpr std::string_view kOffCpuMetric = "off-cpu";

// The same waits with their kernel frames, and on top of each its waker's stack, upside down.
inline constexpr std::string_view kOffWakeMetric = "off-wake";

inline constexpr std::string_view kWaitLabel = "wait";

enum class WaitReason : uint8_t { lock, sleep, disk, network, child, page_fault, runnable, other };

// `[wait: lock]`, and `lock`.
std::string_view frame_name_of(WaitReason reason);
std::string_view label_of(WaitReason reason);

std::optional<WaitReason> wait_of_frame(std::string_view name);
std::optional<WaitReason> wait_of_label(std::string_view value);

}  // namespace flamekit
