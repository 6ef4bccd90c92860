#include "cli/comparing/experiment.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "io/system.h"
#include "pipeline/filtering.h"
#include "pipeline/recorded_run.h"
#include "render/reports/answer.h"

namespace flamekit::cli {
namespace {

using namespace std::chrono_literals;

// Fewer say too little of how runs vary for an early stop to be trusted.
constexpr size_t kLeastPairs = 6;

constexpr auto kUsualTime = 60s;

constexpr Reason kLeftProcesses{
    Severity::warning, "left-processes",
    "a command left processes running, whose time is not counted and may disturb later runs",
    "have it wait for them"};
constexpr Reason kNotPinned{Severity::note, "not-pinned",
                            "this system cannot pin a process to a core, so --together cancels "
                            "only the noise that all cores share",
                            ""};

// So that a short --max-time gives a short experiment, and not an error.
std::optional<std::chrono::milliseconds> longest_run_in(const Plan& plan) {
  if (!plan.most_time) return std::nullopt;
  return std::max<std::chrono::milliseconds>(*plan.most_time, 5s);
}

Stopping stopping_at(Ending ending, const Plan& plan) {
  if (ending == Ending::clear || ending == Ending::interrupted) return Stopping::any_time;
  return plan.pairs ? Stopping::planned : Stopping::at_deadline;
}

size_t busy_cores(const trials::Measure& measure) {
  return static_cast<size_t>(std::llround(static_cast<double>(measure.usage.cpu_nanoseconds) /
                                          static_cast<double>(measure.wall_time + 1)));
}

std::string_view program_of(const Side& side) {
  std::string_view words = side.command;
  return base_name(take_word(words));
}

bool is_about_filters(const Diagnostic& entry) {
  return std::ranges::any_of(
      std::array{kFiltered, kNothingKept, kIdleFilter},
      [&](const Reason& reason) { return reason.code == entry.reason.code; });
}

}  // namespace

Experiment::Experiment(const Plan& plan, Console& console)
    : plan_(plan),
      console_(console),
      runner_(plan.sides, {plan.is_together, longest_run_in(plan), [this] {
                             if (plan_.sides[0].contender.shows_output) return;
                             console_.show_progress([this] { return describe_progress(); });
                           }}) {}

Conclusion Experiment::run() {
  stopwatch_.restart();
  const Ending ending = warm_up() ? run_pairs() : Ending::interrupted;
  console_.clear_progress();
  if (pairs() == 0)
    throw Error("interrupted before a pair of runs was recorded, so nothing is known");
  Conclusion conclusion = conclude(stopping_at(ending, plan_));
  conclusion.findings.ending = ending;
  for (const Diagnostic& entry : notes_.entries()) {
    // Among many runs, one or two will always have something to remark.
    const auto runs = runs_with_note_.find(entry.reason.code);
    const bool is_rare = runs != runs_with_note_.end() && 2 * runs->second < pairs();
    if (entry.reason.severity != Severity::note || !is_rare)
      conclusion.loaded->diagnostics.restate(entry);
  }
  return conclusion;
}

bool Experiment::warm_up() {
  size_t busy = 1;
  for (size_t round = 0; round < plan_.warm_ups && (round == 0 || !is_time_up(0ms)); ++round) {
    const PairRunner::Pair pair = runner_.warm_up();
    if (!pair) return false;
    for (const trials::TrialResult& result : *pair)
      busy = std::max(busy, busy_cores(result.measure.value_or(trials::Measure())));
  }
  if (plan_.is_together) cores_ = std::min(plan_.cores.value_or(busy), allowed_cores().size());
  if (plan_.is_together && cores_ == 0) notes_.report(kNotPinned);
  return is_warm_ = true;
}

Ending Experiment::run_pairs() {
  for (std::chrono::milliseconds longest{};;) {
    const std::chrono::milliseconds start = stopwatch_.elapsed();
    if (!add_pair()) return Ending::interrupted;
    if (pairs() == plan_.pairs) return Ending::all_runs;
    if (is_settled() && !plan_.pairs) return Ending::clear;
    longest = std::max(longest, stopwatch_.elapsed() - start);
    if (is_time_up(longest)) return Ending::out_of_time;
  }
}

bool Experiment::is_time_up(std::chrono::milliseconds next_pair) const {
  if (!plan_.most_time && (plan_.pairs || pairs() < kLeastPairs)) return false;
  return stopwatch_.elapsed() + next_pair > plan_.most_time.value_or(kUsualTime);
}

bool Experiment::add_pair() {
  PairRunner::Pair pair = runner_.record(cores_);
  if (!pair) return false;
  const trials::Measure before = (*pair)[0].measure.value_or(trials::Measure());
  const trials::Measure after = (*pair)[1].measure.value_or(trials::Measure());
  const auto add = [](PairedCosts& costs, int64_t old, int64_t now) {
    costs.add(static_cast<double>(old), static_cast<double>(now));
  };
  add(costs_.cpu_time, before.usage.cpu_nanoseconds, after.usage.cpu_nanoseconds);
  add(costs_.wall_time, before.wall_time, after.wall_time);
  add(costs_.peak_memory, before.usage.peak_bytes, after.usage.peak_bytes);
  for (const size_t side : {0U, 1U}) runs_[side].push_back(load(side, std::move((*pair)[side])));
  return true;
}

LoadedProfile Experiment::load(size_t side, trials::TrialResult result) {
  const LoadOptions& options = plan_.loading;
  const trials::Measure measure = result.measure.value_or(trials::Measure());
  std::optional<Nanoseconds> total;
  if (options.metric == kCpuTimeMetric) total = measure.usage.cpu_nanoseconds;
  if (options.metric == kWallTimeMetric) total = measure.wall_time;
  const Origin origin{plan_.sides[side].command, plan_.sides[side].contender.recorder->name};
  LoadedProfile run = load_recorded_run(std::move(result.profile), origin, total, options);
  if (program_of(plan_.sides[0]) != program_of(plan_.sides[1]))
    call_program_alike(run.profile, program_of(plan_.sides[side]));
  if (measure.has_left_processes) run.diagnostics.report(kLeftProcesses);
  has_kept_any_ = has_kept_any_ || !run.diagnostics.has(kNothingKept);

  const Diagnostics said = std::exchange(run.diagnostics, {});
  for (const Diagnostic& entry : said.entries()) {
    // It would pass any gate.
    if (entry.reason.code == kHeapOutOfReach.code || entry.reason.code == kNothingPreloaded.code)
      throw Error(fmt::format("'{}' cannot be judged: {}", origin.name, entry.finding()));
    if (is_about_filters(entry)) {
      run.diagnostics.report(entry.reason, {}, entry.first_detail);
    } else if (++runs_with_note_[std::string(entry.reason.code)] == 1) {
      notes_.restate(entry);
    }
  }
  return run;
}

// Looking takes time in proportion to the runs, so after the first few it is done less often.
bool Experiment::is_settled() {
  // A small function may be missed by the first runs. Later, it is taken for a typo.
  if (pairs() < next_look_ || (!has_kept_any_ && pairs() < kLeastPairs)) return false;
  next_look_ = pairs() + 1 + pairs() / 16;
  const Conclusion so_far = conclude(Stopping::any_time);
  latest_bounds_ = so_far.loaded->comparison.relative_bounds();
  const Findings& findings = so_far.findings;
  if (pairs() < kLeastPairs || !findings.decision.is_clear) return false;
  if (findings.decision.outcome != Outcome::changed) return true;

  // Where a change lies is harder to see than that there is one. It may lie nowhere in particular.
  constexpr size_t kMostPatience = 3;
  const size_t first_clear = first_clear_look_.value_or(pairs());
  first_clear_look_ = first_clear;
  const bool knows_where = !findings.causes.empty() && !findings.causes.front().change().is_noise;
  return knows_where || pairs() >= kMostPatience * first_clear;
}

Conclusion Experiment::conclude(Stopping stopping) const {
  const std::string& metric = plan_.loading.metric;
  const bool has_exact_wholes = metric == kCpuTimeMetric || metric == kWallTimeMetric;
  auto loaded = std::make_unique<LoadedComparison>(
      compare_pairs(runs_[0], runs_[1], metric, {stopping, has_exact_wholes}));
  const Comparison& comparison = loaded->comparison;
  const Decision decision(comparison.relative_bounds(), plan_.tolerance);
  Findings findings{.commands = {plan_.sides[0].command, plan_.sides[1].command},
                    .is_together = plan_.is_together,
                    .cores = cores_,
                    .tolerance = plan_.tolerance,
                    .elapsed = std::chrono::nanoseconds(stopwatch_.elapsed()).count(),
                    .costs = costs_,
                    .decision = decision,
                    .causes = decision.outcome == Outcome::changed ? causes_of(comparison)
                                                                   : std::vector<Cause>()};
  return {std::move(loaded), std::move(findings)};
}

std::string Experiment::describe_progress() const {
  const std::string stage =
      is_warm_ ? fmt::format("Pair {}{}", pairs() + 1,
                             plan_.pairs ? fmt::format(" of {}", *plan_.pairs) : "")
               : "Warming up";
  const std::string bounds = describe_bounds(latest_bounds_);
  return fmt::format("{}, {:.1f} s{}; Ctrl-C stops", stage,
                     static_cast<double>(stopwatch_.elapsed().count()) / 1000,
                     bounds.empty() ? "" : ": " + bounds + " so far");
}

}  // namespace flamekit::cli
