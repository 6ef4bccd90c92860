// Which metrics of several inputs are added up, and that their order and names play no part.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "pipeline/compare.h"
#include "support.h"

namespace flamekit::test {
namespace {

using testing::HasSubstr;

std::string perf_sample(std::string_view period, std::string_view event) {
  return fmt::format("app 4100 1.000000: {} {}: \n\t1 f (/app)\n\n", period, event);
}

std::string sample_report(int milliseconds) {
  return fmt::format(
      "Analysis of sampling app (pid 1) every {} milliseconds\n\nCall graph:\n"
      "    3 Thread_1\n      3 f  (in app) + 1  [0x1]\n",
      milliseconds);
}

std::string bcc_profile(int hertz) {
  return fmt::format(
      "Sampling at {} Hertz of all threads by user + kernel stack for 5 secs.\n\n"
      "    f\n    -                app (1)\n        3\n\n",
      hertz);
}

std::string fixture_bytes(std::string_view name) { return read_file(data_path("fixtures") / name); }

std::string as_pprof(std::string_view input) {
  LoadedProfile loaded = load(input);
  return write_as("pprof", loaded);
}

// The inputs are named, and so read, in the order given.
LoadedProfile merge_all(const std::vector<std::string>& inputs, const std::string& metric) {
  const TemporaryFolder folder;
  std::vector<std::string> paths;
  for (const std::string& input : inputs)
    write_file(paths.emplace_back(folder / std::to_string(paths.size())), input);
  return load_profile(paths, {.metric = metric});
}

// The default metric, the totals of all, and the codes of what the merge had to say.
std::string outcome(const std::vector<std::string>& inputs, const std::string& wanted) {
  try {
    const LoadedProfile merged = merge_all(inputs, wanted);
    const Profile& profile = merged.profile;
    std::map<std::string, Weight> totals;
    for (const MetricId id : ids_of(profile.metrics))
      totals[profile.metrics[id].name] = profile.total(id);
    std::string text = profile.metrics[profile.default_metric].name + ":";
    for (const auto& [name, total] : totals) text += fmt::format(" {}={}", name, total.to_string());
    for (const Diagnostic& entry : merged.diagnostics.entries()) {
      if (entry.file.empty()) text += fmt::format(" [{}]", entry.reason.code);
    }
    return text;
  } catch (const Error& error) {
    if (!contains(error.what(), "cannot merge")) throw;
    return "refused";
  }
}

std::string in_every_order(std::vector<std::string> inputs, const std::string& wanted = "") {
  std::ranges::sort(inputs);
  std::string first = outcome(inputs, wanted);
  while (std::ranges::next_permutation(inputs).found) EXPECT_EQ(outcome(inputs, wanted), first);
  return first;
}

TEST(Merging, GivesOneAnswerForAnyTwoFormatsInEitherOrder) {
  std::map<std::string, std::filesystem::path> by_format;
  for (const auto& file : std::filesystem::recursive_directory_iterator(data_path("fixtures"))) {
    const std::filesystem::path folder = file.path().parent_path();
    const bool is_input = file.is_regular_file() && file.path().extension() != ".expected" &&
                          file.path().extension() != ".notes";
    if (!is_input || folder.parent_path() != data_path("fixtures")) continue;
    auto& smallest = by_format.try_emplace(folder.filename(), file.path()).first->second;
    if (std::pair(file.file_size(), file.path()) < std::pair(file_size(smallest), smallest))
      smallest = file.path();
  }
  size_t merged = 0;
  for (const auto& [format, one] : by_format) {
    for (auto other = by_format.upper_bound(format); other != by_format.end(); ++other) {
      SCOPED_TRACE(format + " and " + other->first);
      if (in_every_order({read_file(one), read_file(other->second)}) != "refused") ++merged;
    }
  }
  EXPECT_GT(merged, 100U);
}

TEST(Merging, PrefersTimeToCounts) {
  EXPECT_EQ(in_every_order({sample_report(2), perf_sample("10", "cpu-clock")}),
            "cpu-clock: cpu-clock=6000010 samples=4 [metric-shared] [metrics-joined]");
  EXPECT_THAT(in_every_order({fixture_bytes("jfr/jdk17.jfr"), sample_report(2),
                              fixture_bytes("cpuprofile/listed.cpuprofile")}),
              testing::StartsWith("cpu:"));
}

TEST(Merging, AddsCountsOnlyAtOneRateOrSaysSo) {
  EXPECT_EQ(in_every_order({sample_report(2), sample_report(2)}),
            "samples: samples=6 time=12000000");
  EXPECT_EQ(in_every_order({sample_report(2), sample_report(10)}),
            "time: samples=6 time=36000000 [metric-shared]");
  EXPECT_EQ(in_every_order({sample_report(2), sample_report(10)}, "samples"),
            "samples: samples=6 time=36000000 [sampling-rates]");
  EXPECT_EQ(in_every_order({bcc_profile(50), bcc_profile(100)}),
            "cpu: cpu=90000000 samples=6 [metric-shared]");
  EXPECT_EQ(in_every_order({sample_report(2), perf_sample("", "cpu-clock")}),
            "samples: samples=4 time=6000000 [sampling-rates]");
}

TEST(Merging, NeverAddsSamplesOfDifferentThings) {
  const std::string heap = fixture_bytes("memtrace/two-domains.ctf");
  const std::string faults = perf_sample("5", "page-faults");
  for (const std::string& other :
       {heap, as_pprof(heap), faults, as_pprof(faults), perf_sample("", "page-faults"),
        as_pprof(perf_sample("", "page-faults"))}) {
    for (const std::string metric : {"", "samples"}) {
      EXPECT_EQ(in_every_order({other, sample_report(2)}, metric), "refused");
      EXPECT_EQ(in_every_order({other, perf_sample("", "cycles")}, metric), "refused");
      EXPECT_THAT(error_of([&] {
                    std::vector<LoadedProfile> sides[2];
                    sides[0].push_back(load(other));
                    sides[1].push_back(load(sample_report(2)));
                    compare_profiles(std::move(sides[0]), std::move(sides[1]), metric, false);
                  }),
                  HasSubstr("measure different things"));
    }
  }
}

TEST(Merging, KeepsEachEventsCountWithItsEvent) {
  const std::string cycles = perf_sample("100", "cycles");
  const std::string faults = perf_sample("7", "page-faults");
  EXPECT_EQ(in_every_order({cycles + cycles + faults, faults + cycles}),
            "cycles: cycles=300 cycles/samples=3 page-faults=14 page-faults/samples=2 "
            "[metric-shared]");
}

TEST(Merging, DoesNotCountSamplesThatOnlySomeInputsHave) {
  const std::string trace = R"([{"ph":"X","name":"f","ts":0,"dur":5,"pid":1,"tid":1}])";
  const Profile merged = merge_all({trace, perf_sample("10", "cpu-clock")}, "").profile;
  EXPECT_EQ(merged.total(merged.default_metric), Weight(5010));
  EXPECT_FALSE(merged.metrics[merged.default_metric].sample_count);
}

TEST(Merging, TellsAnEventsPeriodsFromItsCount) {
  const std::string counted = perf_sample("", "cycles");
  EXPECT_EQ(in_every_order({counted, perf_sample("9", "cycles")}, "cycles"), "refused");
  EXPECT_EQ(merge_all({counted, sample_report(2)}, "cycles").profile.find_metric("cycles"),
            MetricId{});
}

}  // namespace
}  // namespace flamekit::test
