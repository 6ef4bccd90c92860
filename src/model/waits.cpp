#include "model/waits.h"

#include "base/text.h"

namespace flamekit {
namespace {

constexpr std::string_view kWaitFrameStart = "[wait: ";

// In the order of `WaitReason`.
constexpr std::string_view kWaitFrames[] = {
    "[wait: lock]",  "[wait: sleep]",      "[wait: disk]",     "[wait: network or pipe]",
    "[wait: child]", "[wait: page fault]", "[wait: runnable]", "[wait: other]"};

}  // namespace

std::string_view frame_name_of(WaitReason reason) {
  return kWaitFrames[static_cast<size_t>(reason)];
}

std::string_view label_of(WaitReason reason) {
  const std::string_view rest = frame_name_of(reason).substr(kWaitFrameStart.size());
  return rest.substr(0, rest.size() - 1);
}

std::optional<WaitReason> wait_of_frame(std::string_view name) {
  if (!take_prefix(name, kWaitFrameStart) || !take_suffix(name, "]")) return std::nullopt;
  return wait_of_label(name);
}

std::optional<WaitReason> wait_of_label(std::string_view value) {
  for (size_t index = 0; index < std::size(kWaitFrames); ++index) {
    if (label_of(static_cast<WaitReason>(index)) == value) return static_cast<WaitReason>(index);
  }
  return std::nullopt;
}

}  // namespace flamekit
