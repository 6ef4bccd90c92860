// OpenTelemetry's semantic conventions: the attributes that have a meaning here, and how their
// values are spelled.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/describe.h"

namespace flamekit::otlp {

namespace keys {
inline constexpr std::string_view kThreadName = "thread.name";
inline constexpr std::string_view kThreadId = "thread.id";
inline constexpr std::string_view kProcessName = "process.executable.name";
inline constexpr std::string_view kProcessId = "process.pid";
inline constexpr std::string_view kService = "service.name";
inline constexpr std::string_view kFrameType = "profile.frame.type";
inline constexpr std::string_view kDefaultSampleType = "pprof.scope.default_sample_type";
inline constexpr std::string_view kSampleTypeOrder = "pprof.scope.sample_type_order";

// A sample's link, as labels.
inline constexpr std::string_view kTraceId = "trace_id";
inline constexpr std::string_view kSpanId = "span_id";

// Ours: a location's names were never symbols, and so are to be left as they are.
inline constexpr std::string_view kIsLabel = "flamekit.frame.is_label";
}  // namespace keys

// Whether an attribute describes who was profiled, as opposed to one sample.
bool is_of_resource(std::string_view key);

// A module has one build id. Any but GNU's gets a prefix, so that no binary is sought by it.
struct BuildIdKind {
  std::string_view key;
  std::string_view prefix;
};

// The best first.
inline constexpr BuildIdKind kBuildIdKinds[] = {
    {"process.executable.build_id.gnu", ""},
    {"process.executable.build_id.htlhash", "htlhash:"},
    {"process.executable.build_id.go", "go:"},
};

// A frame's type is kept in its kind. A runtime's code that has neither a mapping nor a script
// gets the type as its module.
void apply_frame_type(std::string_view type, FrameInfo& frame);

// Empty if nothing in the frame shows it.
std::string_view frame_type_of(const FrameInfo& frame);

// Nothing unless all of `text` is pairs of digits.
std::optional<std::string> from_hex(std::string_view text);

// With `NaN` and `Infinity` as protobuf's JSON has them.
std::string spell_real(double value);
std::optional<double> read_real(std::string_view text);

}  // namespace flamekit::otlp
