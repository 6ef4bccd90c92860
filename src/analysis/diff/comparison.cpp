#include "analysis/diff/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/call_tree.h"
#include "analysis/filters/row_selector.h"
#include "analysis/measures.h"

namespace flamekit {
namespace {

double runs_on_side(const std::vector<Run>& runs, bool is_after) {
  return static_cast<double>(std::ranges::count(runs, is_after, &Run::is_after));
}

double size_of(const Run& run, bool normalize) {
  return normalize ? run.whole.weight.to_double() : static_cast<double>(run.length.value_or(0));
}

std::vector<RunScale> scales_of(const std::vector<Run>& runs, bool normalize) {
  double target = 0;
  for (const Run& run : runs) target += run.is_after ? size_of(run, normalize) : 0;
  target /= runs_on_side(runs, true);
  std::vector<RunScale> scales;
  for (const Run& run : runs) {
    const double size = size_of(run, normalize);
    scales.push_back({run.whole, size != 0 && target != 0 ? target / size : 1, run.is_after});
  }
  return scales;
}

std::set<std::string, std::less<>> names_only_of_threads(const std::vector<Run>& runs) {
  std::set<std::string, std::less<>> names;
  for (const Run& run : runs) {
    for (const Track& track : run.profile.tracks) names.emplace(run.profile.strings[track.name]);
  }
  names.erase("");
  for (const Run& run : runs) {
    if (!has_tracks(run.profile)) continue;
    for (const Function& function : run.profile.functions) {
      const auto found = names.find(run.profile.strings[function.name]);
      if (found != names.end()) names.erase(found);
    }
  }
  return names;
}

// A call tree's rows for threads are no functions, and what they weigh by themselves has no stack.
IdVector<GroupId, SelfAndTotal> function_costs(const Profile& profile, const WeighedStacks& stacks,
                                               FrameGroups groups, size_t count, GroupId no_stack,
                                               const Comparison& comparison) {
  for (const FrameId frame : ids_of(groups)) {
    if (profile.frames[frame].kind == FrameKind::group ||
        comparison.stands_for_thread(profile, frame))
      groups[frame] = kNo<GroupId>;
  }
  IdVector<GroupId, SelfAndTotal> costs = costs_by_group(stacks, groups, count);
  Cost rest = stacks.total();
  for (const SelfAndTotal& function : costs) rest -= function.self;
  costs[no_stack].self += rest;
  costs[no_stack].total += rest;
  return costs;
}

bool all_have_counts(const std::vector<Run>& runs) {
  return std::ranges::all_of(
      runs, [](const Run& run) { return sample_count_of(run.profile, run.metric).has_value(); });
}

// Further digits of a mean count would say nothing.
Weight in_hundredths(Weight mean) {
  return Weight::parse(fmt::format("{:.2f}", mean.to_double())).value_or(mean);
}

double sum_of_sides(const Change& change) {
  return change.before.magnitude().to_double() + change.after.magnitude().to_double();
}

}  // namespace

bool is_around_all(const FunctionChange& function, const Change& overall) {
  constexpr double kNearlyAll = 0.9;
  return sum_of_sides(function.total) >= kNearlyAll * sum_of_sides(overall);
}

Comparison::Comparison(std::vector<Run> runs, bool normalize, std::optional<Pairing> pairing)
    : runs_(std::move(runs)),
      is_normalized_(normalize),
      matched_(runs_),
      thread_names_(names_only_of_threads(runs_)),
      scales_(scales_of(runs_, normalize)),
      noise_(scales_, all_have_counts(runs_), normalize, pairing),
      is_open_to_drift_(!pairing && runs_.size() == 2 &&
                        follows_speed(runs_.back().profile, runs_.back().metric)) {
  const GroupId no_stack = matched_.function_named(kNoStackName);
  std::vector<Cost> totals;
  std::vector<IdVector<GroupId, SelfAndTotal>> costs;
  for (size_t run = 0; run < runs_.size(); ++run) {
    parts_.push_back(scales_[run].factor / runs_on_side(runs_, runs_[run].is_after));
    const WeighedStacks stacks(runs_[run].profile, runs_[run].metric);
    totals.push_back(stacks.total());
    costs.push_back(function_costs(runs_[run].profile, stacks, matched_.groups[run],
                                   matched_.size(), no_stack, *this));
  }
  // Before the model learns from functions: the whole is steadier than they are.
  overall_ = change_of(totals);
  judge(overall_, noise_.test(totals).p <= (pairing ? kMissRate : kFalseAlarmRate));
  if (pairing) relative_bounds_ = noise_.pair_test().relative_change(noise_.paired(totals));
  compare_functions(costs);
}

bool Comparison::stands_for_thread(const Profile& profile, FrameId frame) const {
  if (thread_names_.empty() || has_tracks(profile)) return false;
  return profile.frames[frame].kind == FrameKind::group ||
         thread_names_.contains(profile.name_of(frame));
}

Weight Comparison::contribution(size_t run, Weight weight) const {
  if (parts_[run] == 1) return weight;
  const Weight part = Weight::from_double(weight.to_double() * parts_[run]);
  return noise_.pairing() && metric().unit == units::kNanoseconds ? part.rounded() : part;
}

Change Comparison::change_of(std::span<const Cost> costs) const {
  Change change;
  for (size_t run = 0; run < runs_.size(); ++run) {
    (runs_[run].is_after ? change.after : change.before) += contribution(run, costs[run].weight);
  }
  if (noise_.pair_test().pairs() > 1) {
    const PairedCosts paired = noise_.paired(costs);
    change.before = in_hundredths(change.before);
    change.after = in_hundredths(change.after);
    change.bounds = noise_.pair_test().change(paired);
    change.deviation = std::sqrt(paired.variance_of_change());
  }
  return change;
}

bool Comparison::could_drift(double before, double after) const {
  return is_open_to_drift_ && after != before && after < kMostDrift * before &&
         before < kMostDrift * after;
}

void Comparison::judge(Change& change, bool is_significant) const {
  change.is_noise = !is_significant;
  change.may_be_drift =
      is_significant && could_drift(change.before.to_double(), change.after.to_double());
}

void Comparison::compare_functions(const std::vector<IdVector<GroupId, SelfAndTotal>>& costs) {
  std::vector<Cost> selves(runs_.size());
  std::vector<Cost> totals(runs_.size());
  const auto gather = [&](GroupId id) {
    for (size_t run = 0; run < runs_.size(); ++run) {
      selves[run] = costs[run][id].self;
      totals[run] = costs[run][id].total;
    }
    return !std::ranges::all_of(totals, &Cost::is_zero) ||
           !std::ranges::all_of(selves, &Cost::is_zero);
  };
  for (const GroupId id : ids_of(costs.front())) {
    if (gather(id)) noise_.learn_spread(selves);
  }

  // A leaf's total is its self cost again, and is not tested twice.
  std::vector<Hypothesis> hypotheses;
  std::vector<std::pair<size_t, size_t>> tests;
  for (const GroupId id : ids_of(costs.front())) {
    if (!gather(id)) continue;
    functions_.push_back({matched_.name_of(id), change_of(selves), change_of(totals)});
    const size_t self_test = hypotheses.size();
    hypotheses.push_back(noise_.test(selves));
    if (!std::ranges::equal(selves, totals, {}, &Cost::weight, &Cost::weight)) {
      hypotheses.push_back(noise_.test(totals));
    }
    tests.emplace_back(self_test, hypotheses.size() - 1);
  }
  const std::vector<bool> significant = find_significant(hypotheses);
  const auto passes = [&](size_t test, const Change& change) {
    if (noise_.basis() != NoiseBasis::pairs) return static_cast<bool>(significant[test]);
    // A few pairs cannot give the tiny p that Holm's method asks among many functions. So each
    // gets a part of the chance of a false alarm, by its share of the cost. Totals overlap, and so
    // get more than all of it, but those of a chain of calls are nearly one test.
    return hypotheses[test].p <= kMissRate / 2 * sum_of_sides(change) / sum_of_sides(overall_);
  };
  for (size_t i = 0; i < functions_.size(); ++i) {
    judge(functions_[i].self, passes(tests[i].first, functions_[i].self));
    judge(functions_[i].total, passes(tests[i].second, functions_[i].total));
  }
}

}  // namespace flamekit
