// The runtime's variables for its perf map and its jitdump.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "io/environment.h"

namespace flamekit::runtimes::dotnet {

inline constexpr std::string_view kEnabled = "PerfMapEnabled";
inline constexpr std::string_view kFolder = "PerfMapJitDumpPath";
inline constexpr std::string_view kDefaultFolder = "/tmp";

// By default .NET 10 lists stubs in blocks. It then fails to copy one, and gives up the dump. The
// bit 2 lists them one by one instead, and the bit 4, which not all releases know, leaves them out.
inline constexpr std::string_view kStubs = "PerfMapStubGranularity";
inline constexpr std::string_view kEachStub = "2";
inline constexpr std::string_view kNoStubs = "6";

// The values of `kEnabled`.
enum class Files : uint32_t { none, map_and_dump, dump, map };

inline std::string variable_for(std::string_view setting) {
  return "DOTNET_" + std::string(setting);
}

inline std::string value_for(Files files) { return std::to_string(static_cast<uint32_t>(files)); }

// The older prefix still counts, but after the newer.
inline std::optional<std::string> find_setting(std::string_view setting,
                                               const Environment& environment) {
  for (const std::string& name : {variable_for(setting), "COMPlus_" + std::string(setting)}) {
    const std::string_view value = environment.get(name).value_or("");
    if (!value.empty()) return std::string(value);
  }
  return std::nullopt;
}

inline std::optional<Files> find_wanted_files(const Environment& environment) {
  const auto number = parse_integer<uint32_t>(find_setting(kEnabled, environment).value_or(""), 16);
  return number ? std::optional(static_cast<Files>(*number)) : std::nullopt;
}

}  // namespace flamekit::runtimes::dotnet
