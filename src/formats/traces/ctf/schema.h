// The events of the traces that flamekit writes. All text of a profile goes in the stream, so
// none of it has to be escaped for the metadata.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace flamekit::ctf {

// In the order of their ids.
enum class OwnEvent : uint8_t { scale, track, frame, begin, end, instant, counter };

inline constexpr std::string_view kOwnPrefix = "flamekit:";
inline constexpr std::string_view kOwnEventNames[] = {"scale", "track",   "frame",  "begin",
                                                      "end",   "instant", "counter"};

// How the metadata starts.
inline constexpr std::string_view kOwnSignature =
    "/* CTF 1.8 */\n\nenv {\n  tracer_name = \"flamekit\";\n};\n";

// Times in the stream count from `origin_seconds`.
std::string own_metadata(int64_t origin_seconds);

}  // namespace flamekit::ctf
