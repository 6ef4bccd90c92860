// The constants of a `.flame` file, which docs/flame-format.md specifies.
#pragma once

#include <cstdint>
#include <string_view>

namespace flamekit::flame {

inline constexpr std::string_view kMagic{
    "\x89"
    "FLAME\0\n",
    8};

// Starts a recording that is still being made. Its version follows, and then whole files as parts.
inline constexpr std::string_view kUnfinishedMagic{
    "\x89"
    "FLAME+\n",
    8};
inline constexpr uint32_t kUnfinishedVersion = 1;

// Goes up only when an older reader would misread a file. Every older version stays readable.
inline constexpr uint32_t kVersion = 1;

// Bounds a reader's memory, and what a cut costs.
inline constexpr size_t kMostSectionRows = 65'536;

// A reader may pass over an unknown section whose name starts in lower case.
namespace sections {
inline constexpr std::string_view kHead = "HEAD";
inline constexpr std::string_view kStrings = "STRS";
inline constexpr std::string_view kMetrics = "METR";
inline constexpr std::string_view kNotes = "NOTE";
inline constexpr std::string_view kModules = "MODS";
inline constexpr std::string_view kFunctions = "FUNC";
inline constexpr std::string_view kFrames = "FRMS";
inline constexpr std::string_view kStacks = "STKS";
inline constexpr std::string_view kTracks = "TRKS";
inline constexpr std::string_view kTags = "TAGS";
inline constexpr std::string_view kCounters = "CNTR";
inline constexpr std::string_view kReadings = "READ";
inline constexpr std::string_view kRows = "ROWS";
inline constexpr std::string_view kFlows = "flow";
inline constexpr std::string_view kEnd = "DONE";
}  // namespace sections

// The bits of a track's `known` column.
inline constexpr int kHasPid = 1;
inline constexpr int kHasTid = 2;

}  // namespace flamekit::flame
