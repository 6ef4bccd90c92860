// The contract of every output, whether it is a picture or another tool's format. A Writer says
// what it needs and which options it takes. It is then given a profile in that shape, which it only
// reads.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include "analysis/timeline.h"
#include "analysis/view.h"
#include "io/output.h"
#include "model/diagnostics.h"
#include "model/origin.h"

namespace flamekit {

struct DrawOptions;  // in render/draw_options.h, as only pictures look inside
class FrameNoise;
class MachineCode;

// The options that only some outputs take. The user is told of one that does not apply.
enum class Setting : uint8_t {
  roots,
  reverse,
  zoom,
  title,
  subtitle,
  icicle,
  order,
  theme,
  colors,
  picture_size,
  graph_size,
  annotate,
  sources,
  page_events,
};
using Settings = FlagSet<Setting, Setting::page_events>;

inline constexpr Settings kStackSettings{Setting::roots, Setting::reverse};

struct FoldOptions {
  bool keeps_baseline = false;  // each stack gets two weights
  bool annotate = false;        // frames get `_[k]`-style suffixes
};

// What a fleet's backend has to know of a profile, and few profiles say: whose it is, and when.
struct FleetOptions {
  // Such as `service.name`. They replace the profile's own labels of the same keys.
  std::vector<std::pair<std::string, std::string>> attributes;

  bool needs_service = false;  // one that has no name is `unknown_service`

  // Dates for a profile whose times are none. The first is used if it is known.
  std::optional<Nanoseconds> clock_start;  // when its clock stood at zero
  std::optional<Nanoseconds> end;
};

// Earlier times, before 2001, count from a boot or a program's start.
constexpr bool is_date(Nanoseconds time) { return time >= 1'000'000'000'000'000'000; }

struct WriteContext {
  // It has been read with the detail that the writer carries, and no more.
  const Profile& profile;
  MetricId metric;  // the one to write, or to make the default
  std::span<const Origin> origins;

  const ViewOptions& view;
  const FoldOptions& folding;
  const DrawOptions& drawing;
  const FleetOptions& fleet;
  Settings chosen;  // by the user; the others are at their defaults

  std::string title;                 // the user's, or else the input's name; may be empty
  std::vector<std::string> remarks;  // what a picture must say, so as not to mislead
  const FrameNoise* noise;           // of a difference whose noise can be judged, or null
  MachineCode* code;                 // may be null

  Output& output;
  Diagnostics& diagnostics;

  // What the writer adds to these makes the one line that tells the user what was lost.
  std::set<MetricId> written_metrics{metric};
  Details lost;

  void wrote_all_metrics();

  // Also accounts for what the timeline shows and loses, and says if it is synthetic.
  Timeline timeline(size_t most_spans_of_samples = SIZE_MAX);
};

// A writer that does not carry fractions is given whole weights. Throws Error past 64 bits.
int64_t as_integer(Weight weight);

enum class CarriedSymbols : uint8_t {
  none,
  beside_names,
  verbatim,  // those, and each frame as the profiler printed it
};

// V8 has no longer string, and viewers in a browser read their file into one.
inline constexpr uint64_t kLongestBrowserString = (uint64_t{1} << 29) - 24;

struct Writer {
  Details carries;
  CarriedSymbols carries_symbols = CarriedSymbols::none;
  bool carries_spans = false;         // else they arrive as timed samples, or as totals
  bool carries_empty_stacks = false;  // else they arrive as a `[no stack]` frame
  bool carries_inputs = false;        // else the tracks of all inputs are merged
  bool lists_spans = false;           // as rows of a table, so filters need not slice them

  // What nobody expects in this output, such as times in a flame graph. Their loss alone is not
  // worth a message.
  Details not_expected;

  // The pipeline puts roots into the stacks and reverses them, unless the writer does that itself.
  bool shapes_stacks = false;
  Settings takes = kStackSettings;

  // A larger file gets a warning, as the viewers that it is meant for may not open it.
  uint64_t most_viewable_bytes = UINT64_MAX;

  void (*write)(WriteContext& context);
};

// The name that a synthetic timeline gives itself in the file, so that a viewer shows it.
inline constexpr std::string_view kSyntheticName = "synthetic timeline";

// For a format that cannot do without times.
inline constexpr Reason kSyntheticTimes{Severity::note, "synthetic-timeline",
                                        "the timeline is synthetic", ""};

}  // namespace flamekit
