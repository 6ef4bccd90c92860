// stackcollapse-perf.pl: folds the samples of one event in `perf script` text.
#include <fmt/format.h>

#include "base/text.h"
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "compat/stackcollapse/addr2line.h"
#include "compat/stackcollapse/perf_naming.h"
#include "formats/interchange/folded/spelling.h"

namespace flamekit::compat {
namespace {

constexpr const char* kPerfHelp =
    R"(Folds the output of perf script into one line for each stack.

Usage: perf script | stackcollapse-perf.pl [OPTIONS] > stacks.folded
       stackcollapse-perf.pl [OPTIONS] INPUT... > stacks.folded)";

struct PerfOptions {
  Arguments paths;
  PerfNaming naming;
  std::string event;  // empty: the first one met
  bool expands_inlined_calls = false;
  bool shows_call_positions = false;
};

void declare(CommandLine& command_line, PerfOptions& options) {
  PerfNaming& naming = options.naming;
  command_line.accept_perl_spellings();
  command_line.operands("INPUT", "Output of perf script", options.paths);
  command_line.option("--event-filter", "EVENT", "The event to fold (default: the first)",
                      options.event);
  command_line.flag("--pid", "Add the pid to each root; needs perf script -F +pid",
                    naming.shows_pid);
  command_line.flag("--tid", "Add the pid and the thread id to each root", naming.shows_tid);
  command_line.flag("--kernel", "Mark kernel frames with _[k]", naming.marks_kernel);
  command_line.flag("--jit", "Mark JIT frames with _[j]", naming.marks_jit);
  command_line.flag("--all", "Both --kernel and --jit",
                    [&naming] { naming.marks_kernel = naming.marks_jit = true; });
  command_line.flag("--bitcoin", "Mark frames of modules with 'bitcoin' in their path with _[b]",
                    naming.marks_bitcoin);
  command_line.flag("--addrs", "Show the addresses of unknown symbols",
                    naming.shows_unknown_addresses);
  command_line.flag("--srcline", "Show the source lines of perf script -F +srcline",
                    naming.shows_source_lines);
  command_line.flag("--inline", "Find inlined calls with addr2line", options.expands_inlined_calls);
  command_line.flag("--context", "With --inline, show each call's file and line",
                    options.shows_call_positions);
}

LoadOptions load_options_for(const PerfOptions& options) {
  LoadOptions load = script_load_options("perf-script");
  load.needs.locations = options.expands_inlined_calls || options.naming.shows_source_lines ||
                         options.naming.shows_unknown_addresses;
  // `cpu_atom/cycles/` asks for one kind of core.
  load.read.merge_hybrid_events = !contains(options.event, "/");
  return load;
}

// In the order of their first samples.
std::vector<std::string_view> events_of(const Profile& profile) {
  std::vector<std::string_view> events;
  for (const Metric& metric : profile.metrics) {
    if (!metric.event.empty()) events.emplace_back(metric.event);
  }
  return events;
}

class PerfShaper {
 public:
  PerfShaper(const PerfOptions& options, Console& console)
      : options_(options), console_(console), event_(options.event) {}

  void operator()(const Profile& profile, CallTree& tree) {
    const std::optional<MetricId> metric = choose_event(profile);
    if (!metric) return;
    Diagnostics diagnostics;
    const InlinedCalls inlined =
        options_.expands_inlined_calls ? InlinedCalls(profile, diagnostics) : InlinedCalls();
    console_.report(diagnostics);

    // One frame can have two names, as Java's threads have a naming of their own.
    for (const bool is_java : {false, true}) {
      PerfNaming naming = options_.naming;
      naming.is_java = is_java;
      const auto has_naming = [&](const Track& track) {
        return profile.strings[track.name].starts_with("java") == is_java;
      };
      if (std::none_of(profile.tracks.begin(), profile.tracks.end(), has_naming)) continue;
      const auto root = [&](TrackId track) -> std::optional<std::string> {
        if (!has_naming(profile.tracks[track])) return std::nullopt;
        return perf_thread_name(describe(profile, track), naming);
      };
      tree.add(profile, {.weights = metric, .root = root, .label = labeler(naming, inlined)});
    }
  }

 private:
  // The first input's choice holds for the others, because different events do not add up.
  std::optional<MetricId> choose_event(const Profile& profile) {
    const std::vector<std::string_view> events = events_of(profile);
    if (events.empty()) return MetricId{};
    if (event_.empty()) event_ = events.front();
    const std::optional<MetricId> metric = profile.find_metric(event_);
    const std::string cure = "pass --event-filter with one of: " + join(events, ", ");
    if (!metric) {
      console_.warning(fmt::format("an input has no samples of '{}'; {}", event_, cure));
    } else if (events.size() > 1 && options_.event.empty()) {
      console_.warning(fmt::format("kept only the samples of '{}'; {}", event_, cure));
    }
    return metric;
  }

  Labeler labeler(const PerfNaming& naming, const InlinedCalls& inlined) const {
    return [this, &naming, &inlined](const FrameInfo& frame, std::vector<Label>& labels) {
      const auto add = [&](std::string_view name) { labels.push_back({folded::safe_name(name)}); };
      if (frame.kind == FrameKind::group) {
        add(frame.name);
      } else if (const auto calls = inlined.at(frame); !calls.empty()) {
        for (const auto& [function, position] : calls) {
          add(options_.shows_call_positions ? fmt::format("{}:{}", function, position) : function);
        }
      } else {
        for (const std::string& name : perf_frame_names(frame, naming)) add(name);
      }
    };
  }

  const PerfOptions& options_;
  Console& console_;
  std::string event_;
};

}  // namespace

void run_stackcollapse_perf(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-perf.pl", kPerfHelp);
  PerfOptions options;
  declare(command_line, options);
  if (!command_line.parse(arguments)) return;
  collapse(options.paths, load_options_for(options), PerfShaper(options, console), console);
}

}  // namespace flamekit::compat
