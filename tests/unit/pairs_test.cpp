// What `compare` makes of pairs of runs, on seeded costs.
#include "analysis/diff/pairs.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "analysis/diff/causes.h"
#include "analysis/diff/decision.h"
#include "analysis/diff/measured_total.h"
#include "base/text.h"
#include "model/builder.h"
#include "render/reports/answer.h"
#include "support.h"

namespace flamekit::test {
namespace {

using testing::ElementsAre;
using testing::MatchesRegex;

// The share of experiments in which some interval missed, when one was made after every pair and
// at the deadline.
template <class Noise>
double missed_by_watching(Stopping stopping, double true_change, Noise noise) {
  constexpr int kExperiments = 4000;
  std::vector<PairTest> tests;
  for (size_t pairs = 1; pairs <= 100; ++pairs) tests.emplace_back(pairs, stopping);
  tests.emplace_back(101, Stopping::at_deadline);
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> drift(80, 130);
  int missed = 0;
  for (int experiment = 0; experiment < kExperiments; ++experiment) {
    PairedCosts costs;
    missed += std::ranges::any_of(tests,
                                  [&](const PairTest& test) {
                                    const double shared = drift(random);
                                    const double before = shared + noise(random);
                                    costs.add(before, (shared + noise(random)) * (1 + true_change));
                                    const Bounds bounds = test.relative_change(costs);
                                    return true_change < bounds.low || true_change > bounds.high;
                                  })
                  ? 1
                  : 0;
  }
  return static_cast<double>(missed) / kExperiments;
}

TEST(Pairs, HoldTheTruthHoweverOftenTheyAreLookedAt) {
  for (const double change : {0.0, 0.03, -0.5}) {
    EXPECT_LE(missed_by_watching(Stopping::any_time, change, std::normal_distribution(0.0, 2.0)),
              kMissRate);
    EXPECT_LE(missed_by_watching(Stopping::any_time, change, std::lognormal_distribution(0.0, 1.5)),
              kMissRate);
  }
  EXPECT_GT(missed_by_watching(Stopping::planned, 0, std::normal_distribution(0.0, 2.0)), 0.25);
}

TEST(Pairs, HaveStudentsIntervalIfTheirNumberWasPlanned) {
  PairedCosts costs;
  for (const double change : {1, 2, 3, 4, 5}) costs.add(100, 100 + change);
  const PairTest test(5, Stopping::planned);
  EXPECT_NEAR(test.change(costs).low, 3 - 2.7764 * std::sqrt(0.5), 1e-3);
  EXPECT_NEAR(test.relative_change(costs).high, 0.03 + 0.027764 * std::sqrt(0.5), 1e-5);
  EXPECT_NEAR(test.p(costs), 0.01324, 1e-4);
}

TEST(Pairs, HaveThePOfTheSharedVectors) {
  const std::string table = read_file(data_path("vectors/pairs.tsv"));
  std::string_view rows = table;
  ASSERT_EQ(take_line(rows), "before\tafter\tstopping\tstep\tp");
  const auto number = [](std::string_view text) { return weight_of(text).to_double(); };
  while (!rows.empty()) {
    const std::vector<std::string_view> cells = split(take_line(rows), "\t");
    PairedCosts costs;
    costs.set_step(number(cells[3]));
    std::string_view after = cells[1];
    const std::vector<std::string_view> before = split(cells[0], " ");
    for (const std::string_view cost : before) costs.add(number(cost), number(take_word(after)));
    const PairTest test(before.size(),
                        cells[2] == "planned" ? Stopping::planned : Stopping::any_time);
    EXPECT_NEAR(test.p(costs), number(cells[4]), 5e-6);
  }
}

TEST(Pairs, LeaveAnEndOpenWhereTheyCannotTell) {
  PairedCosts from_nothing;
  for (const double after : {9, 10, 11, 10, 9, 11}) from_nothing.add(after == 9 ? 1 : 0, after);
  const Bounds bounds = PairTest(6, Stopping::any_time).relative_change(from_nothing);
  EXPECT_GT(bounds.low, 1);
  EXPECT_EQ(bounds.high, HUGE_VAL);
  EXPECT_FALSE(PairTest(3, Stopping::any_time).change(from_nothing).excludes_zero());
}

TEST(Pairs, DoNotTrustOneSampleMoreEachTime) {
  PairedCosts costs;
  for (int pair = 0; pair < 6; ++pair) costs.add(0, 500);
  costs.set_step(500);
  EXPECT_EQ(PairTest(6, Stopping::planned).p(costs), 1);
}

TEST(Decisions, FollowFromTheInterval) {
  const auto decide = [](double low, double high, std::optional<double> limit = {}) {
    const Decision decision({low / 100, high / 100}, {.most_growth = limit});
    return std::tuple(decision.outcome, decision.gate, decision.is_clear);
  };
  EXPECT_EQ(decide(2, 4), std::tuple(Outcome::changed, Gate::none, true));
  EXPECT_EQ(decide(-4, -0.5), std::tuple(Outcome::changed, Gate::none, false));
  EXPECT_EQ(decide(0.2, 0.6), std::tuple(Outcome::same, Gate::none, true));
  EXPECT_EQ(decide(-1.5, 0.5), std::tuple(Outcome::undecided, Gate::none, false));
  EXPECT_EQ(decide(6, 8, 0.05), std::tuple(Outcome::changed, Gate::failed, true));
  EXPECT_EQ(decide(4, 8, 0.05), std::tuple(Outcome::changed, Gate::undecided, false));
  EXPECT_EQ(decide(2, 4, 0.05), std::tuple(Outcome::changed, Gate::passed, true));
  EXPECT_EQ(decide(-3, 3, 0.05), std::tuple(Outcome::same, Gate::passed, true));
}

struct StackCost {
  std::string frames;  // `_` marks those of a system library
  double before;       // in milliseconds, as is the next
  double after;
};

// Each pair meets its own drift, and each stack its own noise.
Comparison compare_stacks(const std::vector<StackCost>& stacks, uint64_t seed = 1) {
  constexpr size_t kPairs = 10;
  std::mt19937_64 random(seed);
  std::normal_distribution<double> noise(0, 0.05);
  std::vector<flamekit::Run> runs;
  for (size_t run = 0; run < 2 * kPairs; ++run) {
    ProfileBuilder profile;
    const MetricId time = profile.metric(kCpuTimeMetric, units::kNanoseconds);
    for (const auto& [frames, before, after] : stacks) {
      StackId stack = kEmptyStack;
      for (std::string_view name : split(frames, ";")) {
        const bool is_system = take_prefix(name, "_");
        stack = profile.stack(
            stack,
            profile.frame({.name = name, .module = is_system ? "/usr/lib/libc.so.6" : "app"}));
      }
      const double cost =
          (run < kPairs ? before : after) * (1 + 0.02 * static_cast<double>(run % kPairs));
      profile.add(profile.table({time}), {stack},
                  Weight::from_double(1e6 * (cost + std::sqrt(cost) * noise(random))));
    }
    const Cost whole{profile.profile().total(time)};
    runs.push_back({std::move(profile).finish(), time, whole, run >= kPairs});
  }
  return {std::move(runs), false, Pairing{Stopping::any_time}};
}

std::vector<std::string> causes_among(const std::vector<StackCost>& stacks) {
  const Comparison comparison = compare_stacks(stacks);
  std::vector<std::string> names;
  for (const Cause& cause : causes_of(comparison)) names.emplace_back(cause.function->name);
  return names;
}

TEST(Causes, AreTheCallerThatCallsMoreOrTheCalleeThatIsSlower) {
  EXPECT_THAT(causes_among({{"main;parse;work", 50, 56}, {"main;render;work", 50, 50}}),
              ElementsAre("parse"));
  EXPECT_THAT(
      causes_among(
          {{"main;parse;work", 40, 50}, {"main;render;work", 15, 15}, {"main;other", 45, 45}}),
      ElementsAre("parse"));
  EXPECT_THAT(causes_among({{"main;parse;hash", 10, 13},
                            {"main;parse", 40, 40},
                            {"main;render;hash", 10, 13},
                            {"main;render", 40, 40}}),
              ElementsAre("hash"));
}

TEST(Causes, AreTheInnermostOfTheUsersOwnFunctions) {
  EXPECT_THAT(causes_among({{"main;load;parse;_sort;_swap", 50, 44}, {"main;render", 50, 50}}),
              ElementsAre("parse"));
  EXPECT_THAT(causes_among({{"main;wait;_sleep;_schedule", 98, 150}, {"main", 2, 2}}),
              ElementsAre("wait"));
  EXPECT_THAT(causes_among({{"main;_sort;_swap", 30, 40}, {"main", 70, 70}}), ElementsAre("sort"));
}

TEST(Causes, AreTheUsersOwnThoughALibraryHasTheirName) {
  EXPECT_THAT(
      causes_among(
          {{"main;_compile;_parse", 1, 1}, {"main;parse;_match", 50, 56}, {"main;render", 50, 50}}),
      ElementsAre("parse"));
}

TEST(Causes, AreALibrarysOnlyIfNoOneCallerHasTheChange) {
  EXPECT_THAT(
      causes_among({{"main;parse;_copy", 5, 11}, {"main;parse", 40, 40}, {"main;render", 50, 50}}),
      ElementsAre("parse"));
  EXPECT_THAT(causes_among({{"main;parse;_copy", 5, 8},
                            {"main;parse", 40, 40},
                            {"main;render;_copy", 5, 8},
                            {"main;render", 40, 40}}),
              ElementsAre("copy"));
}

TEST(Causes, AreNotFollowedByTheirOwnCallers) {
  std::vector<StackCost> stacks{{"main;run;parse", 20, 27}, {"main;start", 30, 30}};
  for (char name = 'a'; name <= 'j'; ++name)
    stacks.push_back({std::string("main;run;") + name, 5, 5.3});
  EXPECT_THAT(causes_among(stacks), ElementsAre("parse"));
}

TEST(Causes, MayBeSeveralOrNone) {
  EXPECT_THAT(
      causes_among(
          {{"main;a;x", 10, 12}, {"main;a;y", 10, 12}, {"main;b", 20, 26}, {"main;c", 60, 60}}),
      ElementsAre("b", "a"));
  std::vector<StackCost> all_slower;
  for (char name = 'a'; name <= 'z'; ++name)
    all_slower.push_back({std::string("main;") + name, 10, 11});
  EXPECT_THAT(causes_among(all_slower), ElementsAre());
}

TEST(Noise, SeldomFlagsAFunctionOfUnchangedPairs) {
  std::vector<StackCost> stacks;
  for (int leaf = 1; leaf <= 100; ++leaf) {
    const std::string frames =
        "main;run;caller" + std::to_string(leaf % 7) + ";leaf" + std::to_string(leaf);
    stacks.push_back({frames, 100.0 / leaf, 100.0 / leaf});
  }
  int alarms = 0;
  for (uint64_t seed = 0; seed < 200; ++seed)
    alarms +=
        std::ranges::all_of(compare_stacks(stacks, seed).functions(), &FunctionChange::is_noise)
            ? 0
            : 1;
  EXPECT_LE(alarms, 10);
}

std::string answer_about(const std::vector<StackCost>& stacks, double wall_after = 100) {
  const Comparison comparison = compare_stacks(stacks);
  Findings findings{.decision = {comparison.relative_bounds(), {}},
                    .causes = causes_of(comparison)};
  for (int pair = 0; pair < 10; ++pair) {
    findings.costs.wall_time.add(100, wall_after);
    findings.costs.cpu_time.add(comparison.overall().before.to_double(),
                                comparison.overall().before.to_double());
  }
  return describe_answer(comparison, findings);
}

TEST(Answers, AreOneSentence) {
  EXPECT_THAT(
      answer_about({{"main;a", 200, 100}, {"main;b", 200, 150}, {"main;c", 1100, 1100}}),
      MatchesRegex(R"((9|10)\.[0-9]+% less CPU time \(9\.[0-9]+% to 10\.[0-9]+%\), in a and b)"));
  EXPECT_THAT(
      answer_about({{"main", 900, 900}}, 150),
      MatchesRegex(
          R"(The same CPU time, within 1% \(-0.*% to \+0.*%\), but 50\.0% more wall time)"));
  EXPECT_THAT(answer_about({{"main", 1, 1}}),
              MatchesRegex("Undecided: from .*% less to .*% more CPU time"));
  EXPECT_THAT(answer_about({{"main;fresh", 0, 50}}),
              MatchesRegex(R"(5.* ms more CPU time \(.* ms to .* ms\), in fresh)"));
}

TEST(MeasuredTotal, IsSharedOutExactlyAsTheSamplesAre) {
  ProfileBuilder builder;
  const MetricId count = builder.metric(units::kSamples, units::kSamples);
  for (const std::string_view name : {"a", "b", "c"})
    builder.add(builder.table({count}), {builder.stack(kEmptyStack, builder.frame({.name = name}))},
                Weight(1));
  const Profile profile = with_measured_total(std::move(builder).finish(), kCpuTimeMetric, 1000);
  EXPECT_THAT(*profile.tables[TableId{}].column(profile.default_metric),
              ElementsAre(Weight(333), Weight(334), Weight(333)));
  EXPECT_EQ(profile.metrics[profile.default_metric].sample_count, count);

  const Profile unsampled = with_measured_total(ProfileBuilder().finish(), kCpuTimeMetric, 70);
  EXPECT_EQ(unsampled.total(unsampled.default_metric), Weight(70));
  EXPECT_EQ(unsampled.name_of(FrameId{}), kNotSampledName);
}

}  // namespace
}  // namespace flamekit::test
