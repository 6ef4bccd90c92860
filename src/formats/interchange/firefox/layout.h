// What the reader and the writer agree on.
//
// A Gecko profile is what Firefox records: its tables are rows, and each process is a profile of
// its own. A processed profile is what the viewer saves: its tables are columns, and have moved
// from the threads into `shared` over the versions.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/profile.h"

namespace flamekit::firefox {

inline constexpr int kMillisecondShift = 6;  // to nanoseconds

inline constexpr int kLibraryResource = 1;

enum class Phase : uint8_t { instant, interval, start, end };

struct KindCategory {
  FrameKind kind;
  std::string_view name;
  std::string_view color;
};

// In the order of FrameKind.
inline constexpr KindCategory kKindCategories[] = {{FrameKind::user, "User", "yellow"},
                                                   {FrameKind::kernel, "Kernel", "orange"},
                                                   {FrameKind::jit, "JIT", "green"},
                                                   {FrameKind::waker, "Waker", "blue"},
                                                   {FrameKind::group, "Group", "lightblue"}};

inline constexpr std::string_view kNoCategory = "Other";
inline constexpr std::string_view kUnnamedThread = "(unnamed)";

// The viewer gives some keys of a marker's data a meaning, so those of tags start with this.
inline constexpr std::string_view kTagPrefix = "tag:";
inline constexpr std::string_view kTaggedMarkerType = "flamekit";

}  // namespace flamekit::firefox
