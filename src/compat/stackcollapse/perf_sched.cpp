// stackcollapse-perf-sched.awk: time off the CPU, in whole microseconds.
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/spelling.h"
#include "formats/perf/perf_script/reader.h"
#include "model/waits.h"

namespace flamekit::compat {
namespace {

using perf_script::Wakers;

constexpr const char* kPerfSchedHelp =
    R"(Folds the stacks in which threads slept, weighed in microseconds.

Usage: perf record -g -e sched:sched_switch,sched:sched_stat_sleep,sched:sched_stat_blocked ...
       perf script | stackcollapse-perf-sched.awk [-v NAME=1]... > waits.folded)";

struct SchedOptions {
  bool shows_ids = false;
  bool shows_waker = false;
  bool follows_wakers = false;

  void set(std::string_view assignment) {
    const std::string_view name = take_until(assignment, '=');
    const bool is_true = !assignment.empty() && parse_real(assignment) != 0.0;  // as awk has it
    if (name == "record_tid") {
      shows_ids = is_true;
    } else if (name == "record_wake_stack") {
      shows_waker = is_true;
    } else if (name == "recurse") {
      follows_wakers = is_true;
    } else {
      throw UsageError(fmt::format(
          "there is no variable '{}'; set record_tid, record_wake_stack or recurse", name));
    }
  }
};

// NOLINTBEGIN(modernize-avoid-c-style-cast): it takes the template's argument for a cast
template <Wakers kWakers>
constexpr Reader kWaitReader{
    .read = [](ReadContext& context) { perf_script::read_with_wakers(context, kWakers); }};

template <Wakers kWakers>
constexpr InputFormat kWaits{"perf-script", "", kWaitReader<kWakers>};
// NOLINTEND(modernize-avoid-c-style-cast)

void add_waits(const Profile& profile, MetricId off_cpu, bool shows_ids, CallTree& tree) {
  const auto root = [&](TrackId track) {
    const ThreadInfo thread = describe(profile, track);
    return shows_ids ? fmt::format("{}-{}", thread.name, thread.tid) : std::string(thread.name);
  };
  const auto label = [&](const FrameInfo& frame, std::vector<Label>& labels) {
    const bool has_ids = shows_ids && frame.kind == FrameKind::waker;
    labels.push_back({folded::safe_name(has_ids ? fmt::format("{}-{}", frame.name, frame.module)
                                                : std::string(frame.name))});
  };
  tree.add(profile, {.weights = off_cpu, .root = root, .label = label});
}

}  // namespace

void run_stackcollapse_perf_sched(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-perf-sched.awk", kPerfSchedHelp);
  SchedOptions options;
  Arguments paths;
  command_line.operands("INPUT", "Output of perf script", paths);
  command_line.option("-v", "NAME=1",
                      "record_tid adds ids, record_wake_stack the waker, and recurse its wakers",
                      [&options](const std::string& assignment) { options.set(assignment); });
  if (!command_line.parse(arguments)) return;

  LoadOptions load = script_load_options("perf-script");
  if (options.shows_waker) load.format = &kWaits<Wakers::nearest>;
  if (options.follows_wakers) load.format = &kWaits<Wakers::chain>;
  const auto shape = [&](const Profile& profile, CallTree& tree) {
    if (const std::optional<MetricId> off_cpu = profile.find_metric(kOffCpuMetric)) {
      add_waits(profile, *off_cpu, options.shows_ids, tree);
    } else if (!profile.is_empty()) {
      console.warning(
          "an input has no waits; record sched:sched_switch, sched:sched_stat_sleep and "
          "sched:sched_stat_blocked, which need kernel.sched_schedstats=1");
    }
  };
  collapse(paths, load, shape, console, {.sorts_by_stack = true, .in_whole_thousands = true});
}

}  // namespace flamekit::compat
