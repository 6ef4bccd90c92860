#include "render/reports/answer.h"

#include <fmt/format.h>

#include "base/text.h"
#include "model/heap_metrics.h"
#include "render/captions.h"

namespace flamekit {
namespace {

bool is_closed(Bounds bounds) { return std::isfinite(bounds.low) && std::isfinite(bounds.high); }

// Enough for the two ends to differ.
int places_for(Bounds fractions) {
  const double width = fractions.high - fractions.low;
  return width < 0.003 ? 2 : width < 0.2 ? 1 : 0;
}

std::string unsigned_percent(double fraction, Bounds bounds) {
  return fmt::format("{:.{}f}%", 100 * std::abs(fraction), places_for(bounds));
}

std::string_view direction_of(double change) { return change < 0 ? "less" : "more"; }

std::string_view noun_of(const Metric& metric) {
  if (metric.name == kCpuTimeMetric) return "CPU time";
  if (metric.name == heap_measure::kPeak) return "peak heap";
  if (metric.name == heap_measure::kLive) return "memory never freed";
  if (metric.name == heap_measure::kAllocated) return "memory allocated";
  return metric.name == kWallTimeMetric ? "wall time" : std::string_view(metric.name);
}

std::string count_pairs(const Comparison& comparison) {
  return describe_count(comparison.noise().pair_test().pairs(), "pairs");
}

// For bounds that exclude zero.
std::string describe_size(const Comparison& comparison) {
  const Change& overall = comparison.overall();
  const Bounds relative = comparison.relative_bounds();
  const bool is_relative = is_closed(relative);
  const Bounds bounds = is_relative ? relative : overall.bounds;
  const auto spell = [&](double size) {
    return is_relative ? unsigned_percent(size, bounds)
                       : format_quantity(Weight::from_double(std::round(std::abs(size))),
                                         comparison.metric().unit);
  };
  const double size =
      is_relative ? share(overall.amount(), overall.before) : overall.amount().to_double();
  return fmt::format("{} {} {} ({} to {})", spell(size), direction_of(size),
                     noun_of(comparison.metric()), spell(size < 0 ? bounds.high : bounds.low),
                     spell(size < 0 ? bounds.low : bounds.high));
}

std::string describe_causes(const std::vector<Cause>& causes) {
  if (causes.empty()) return ", in no one function";
  std::vector<std::string_view> names;
  double explained = 0;
  for (const Cause& cause : causes) {
    if (cause.change().is_noise) continue;
    names.push_back(cause.function->name);
    explained += cause.of_change;
  }
  if (names.empty()) return fmt::format(", probably in {}", causes.front().function->name);
  const std::string_view last = names.back();
  names.pop_back();
  return fmt::format(", {}in {}{}{}", explained < 0.5 ? "partly " : "", join(names, ", "),
                     names.empty() ? "" : " and ", last);
}

std::string describe_doubt(const Comparison& comparison) {
  const Bounds bounds = comparison.relative_bounds();
  if (!is_closed(bounds)) return fmt::format("Undecided after {}", count_pairs(comparison));
  return fmt::format("Undecided: from {} less to {} more {}", unsigned_percent(bounds.low, bounds),
                     unsigned_percent(bounds.high, bounds), noun_of(comparison.metric()));
}

// A program that now waits more, or spreads its work over more cores, is not the same to its user.
// Returns the change in wall time if it goes another way than the verdict.
std::optional<double> wall_time_apart(const Comparison& comparison, const Findings& findings) {
  const RunCosts& costs = findings.costs;
  if (findings.is_together || comparison.metric().name != kCpuTimeMetric) return std::nullopt;
  const PairTest& test = comparison.noise().pair_test();
  const Bounds wall = test.relative_change(costs.wall_time);
  const Bounds cpu = test.relative_change(costs.cpu_time);
  const double bound = findings.tolerance.same_within;
  if ((wall.low <= bound || cpu.low > 0) && (wall.high >= -bound || cpu.high < 0))
    return std::nullopt;
  return costs.wall_time.after() / costs.wall_time.before() - 1;
}

}  // namespace

std::string describe_bounds(Bounds fractions) {
  if (!is_closed(fractions)) return "";
  return fmt::format("{0:+.{2}f}% to {1:+.{2}f}%", 100 * fractions.low, 100 * fractions.high,
                     places_for(fractions));
}

std::string describe_answer(const Comparison& comparison, const Findings& findings) {
  std::string answer;
  switch (findings.decision.outcome) {
    case Outcome::changed:
      answer = describe_size(comparison) + describe_causes(findings.causes);
      break;
    case Outcome::same:
      answer = fmt::format("The same {}, within {} ({})", noun_of(comparison.metric()),
                           format_share(findings.decision.bound),
                           describe_bounds(comparison.relative_bounds()));
      break;
    case Outcome::undecided: answer = describe_doubt(comparison); break;
  }
  if (const std::optional<double> wall = wall_time_apart(comparison, findings)) {
    answer += fmt::format(", but {:.1f}% {} wall time", 100 * std::abs(*wall), direction_of(*wall));
  }
  return answer;
}

std::string describe_gate(const Findings& findings) {
  const std::string limit = format_share(findings.tolerance.most_growth.value_or(0));
  switch (findings.decision.gate) {
    case Gate::passed: return fmt::format("Passed: it has not grown by more than {}", limit);
    case Gate::failed: return fmt::format("Failed: it has grown by more than {}", limit);
    case Gate::undecided:
      return fmt::format("Undecided whether it has grown by more than {}", limit);
    case Gate::none: break;
  }
  return "";
}

std::string describe_method(const Comparison& comparison, const Findings& findings) {
  std::string way = findings.is_together ? "together" : "in turns";
  if (findings.cores > 0) way += " on " + describe_count(findings.cores, "cores");
  constexpr std::string_view kEndings[] = {"", "", ", until the time was up",
                                           ", until interrupted"};
  return fmt::format("{} {}, {:.1f} s{}", count_pairs(comparison), way,
                     static_cast<double>(findings.elapsed) / 1e9,
                     kEndings[static_cast<size_t>(findings.ending)]);
}

std::vector<std::string> advice_on(const Comparison& comparison, const Findings& findings) {
  // Starting a process takes about one millisecond.
  constexpr double kShortRun = 5e6;
  const RunCosts& costs = findings.costs;
  std::vector<std::string> advice;
  if (wall_time_apart(comparison, findings))
    advice.emplace_back("--metric wall judges the wall time, and finds where it went");
  if (findings.decision.is_undecided()) {
    if (!findings.is_together && comparison.metric().name != kWallTimeMetric) {
      advice.emplace_back(
          "If the commands can run at once, try --together, which cancels most of the noise");
    }
    if (findings.ending == Ending::all_runs) advice.emplace_back("More --runs narrow the interval");
    if (findings.ending == Ending::out_of_time)
      advice.emplace_back("A longer --max-time narrows the interval");
  }
  if (std::max(costs.wall_time.before(), costs.wall_time.after()) < kShortRun)
    advice.emplace_back(
        "Runs this short mostly measure the start of a process; give them more work");
  return advice;
}

}  // namespace flamekit
