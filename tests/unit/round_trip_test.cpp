// Sends seeded random profiles through every output format that flamekit also reads, and back.
// A new format is held to all of it, unless it is named below.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "analysis/call_tree.h"
#include "base/text.h"
#include "io/folder_sink.h"
#include "model/merge.h"
#include "random_profile.h"
#include "support.h"

namespace flamekit::test {
namespace {

constexpr uint64_t kSeedsPerRecipe = 30;

using StackWeights = std::map<std::vector<std::string>, Weight>;

std::vector<std::string> readable_outputs() {
  std::vector<std::string> names;
  for (const OutputFormat& format : output_formats()) {
    const bool is_read = std::ranges::count(input_formats(), format.name, &InputFormat::name) > 0;
    // That one takes only differential profiles.
    if (is_read && format.name != "folded-diff") names.emplace_back(format.name);
  }
  return names;
}

// What must survive of a name.
std::string essence_of(std::string_view name, Names names) {
  if (names == Names::odd) return std::string(name);
  take_until(name, '<');
  return std::string(take_until(name, '>'));
}

std::multiset<std::string> spell_flows(const Profile& profile) {
  std::vector<FrameId> frames;
  const auto spell_end = [&](const FlowEnd& end) {
    std::string text = fmt::format("{} on '{}' in", end.time, describe(profile, end.track).name);
    profile.stacks.copy_frames(end.stack, frames);
    for (const FrameId frame : frames) text += fmt::format(" '{}'", profile.name_of(frame));
    return text;
  };
  std::multiset<std::string> flows;
  for (const Flow& flow : profile.flows) {
    flows.insert(fmt::format("{}: {} to {}", profile.strings[flow.name], spell_end(flow.source),
                             spell_end(flow.target)));
  }
  return flows;
}

struct Trip {
  StackWeights sent;
  StackWeights returned;
  std::string messages;  // from writing
};

class RoundTrip : public testing::TestWithParam<std::string> {
 protected:
  // Calls `check` for each metric of each profile, up to the first that fails.
  static void for_each_trip(Recipe recipe, const std::function<void(const Trip&)>& check) {
    for (recipe.seed = 1; recipe.seed <= kSeedsPerRecipe; ++recipe.seed) {
      const Profile profile = random_profile(recipe);
      for (const MetricId metric : ids_of(profile.metrics)) {
        const std::string& name = profile.metrics[metric].name;
        if (name == units::kEvents) continue;  // instants go along with the spans
        SCOPED_TRACE(testing::Message() << "seed " << recipe.seed << ", metric " << name);
        check(make_trip(profile, metric, recipe.names));
        if (HasFailure()) return;
      }
    }
  }

  static void expect_intact(const Trip& trip) {
    // A timeline has no place for a count, and says so.
    if (contains(trip.messages, "each sample lasts for the usual interval")) {
      return expect_in_proportion(trip);
    }
    EXPECT_EQ(trip.returned, trip.sent);
  }

  // The total is kept, and each stack is off by less than one for each of its samples.
  static void expect_rounded(Trip trip) {
    for (const auto& [stack, weight] : trip.sent) trip.returned[stack] -= weight;
    Weight total;
    Weight error;
    for (const auto& [stack, difference] : trip.returned) {
      total += difference;
      error += difference.magnitude();
    }
    EXPECT_LE(total.magnitude(), Weight::parse("0.5"));
    EXPECT_LE(error, Weight(kMostRandomSamples / 2));
  }

  static void expect_no_lighter(Trip trip) {
    for (const auto& [stack, weight] : trip.sent) EXPECT_GE(trip.returned[stack], weight);
  }

  static LoadedProfile convert(const Profile& profile, const ViewOptions& view,
                               std::string& messages, Needs needs = {}) {
    const OutputFormat& format = output_format_named(GetParam());
    LoadedProfile source{copy_profile(profile, needs_of(format, {.view = view})), {{"input"}}};

    const TemporaryFolder folder;
    const std::string path = folder / "output";
    Output output = format.is_own_folder == nullptr
                        ? Output::open(path)
                        : Output(open_folder_sink(path, format.is_own_folder));
    const Diagnostics notes = write_profile(std::move(source), format, {.view = view}, output);
    output.finish();
    for (const Diagnostic& entry : notes.entries()) messages += entry.message() + "\n";
    return load_profile({path}, {.names = {NameStyle::raw}, .needs = needs});
  }

 private:
  static Trip make_trip(const Profile& profile, MetricId metric, Names names) {
    Trip trip{.sent = weigh_stacks(profile, metric, names)};
    const ViewOptions view{.metric = profile.metrics[metric].name, .root = RootBy::none};
    const LoadedProfile back = convert(profile, view, trip.messages);
    EXPECT_EQ(back.origins.front().format, GetParam());
    for (const Diagnostic& entry : back.diagnostics.entries()) {
      EXPECT_TRUE(entry.reason.severity == Severity::note || entry.reason.code == "no-samples")
          << entry.message();
    }
    trip.returned = weigh_stacks(back.profile, back.profile.default_metric, names);
    return trip;
  }

  static StackWeights weigh_stacks(const Profile& profile, MetricId metric, Names names) {
    StackWeights weights;
    std::vector<FrameId> frames;
    for (const SampleTable& table : profile.tables) {
      for (size_t row = 0; table.column(metric) != nullptr && row < table.size(); ++row) {
        if ((*table.column(metric))[row].is_zero()) continue;
        profile.stacks.copy_frames(table.stacks[row], frames);
        // A call graph has no stacks, but each function's self weight.
        if (GetParam() == "callgrind" && !frames.empty()) frames.assign(1, FrameId{frames.back()});
        std::vector<std::string> stack;
        for (const FrameId frame : frames) {
          const std::string_view name = profile.name_of(frame);
          if (name != kNoStackName) stack.push_back(essence_of(name, names));
        }
        weights[stack] += (*table.column(metric))[row];
      }
    }
    std::erase_if(weights, [](const auto& entry) { return entry.second.is_zero(); });
    return weights;
  }

  static void expect_in_proportion(const Trip& trip) {
    ASSERT_EQ(trip.returned.size(), trip.sent.size());
    const double interval = share(trip.returned.begin()->second, trip.sent.begin()->second);
    for (const auto& [stack, count] : trip.sent) {
      ASSERT_TRUE(trip.returned.contains(stack));
      EXPECT_DOUBLE_EQ(share(trip.returned.at(stack), count), interval);
    }
  }
};

TEST_P(RoundTrip, KeepsUntimedStacks) { for_each_trip({.events = Events::untimed}, expect_intact); }

TEST_P(RoundTrip, KeepsTimedSamples) { for_each_trip({.events = Events::timed}, expect_intact); }

TEST_P(RoundTrip, KeepsSpans) { for_each_trip({.events = Events::spans}, expect_intact); }

TEST_P(RoundTrip, KeepsFlowsOrSaysThatItDoesNot) {
  const Writer& writer = output_format_named(GetParam()).writer;
  size_t flows = 0;
  for (uint64_t seed = 1; seed <= kSeedsPerRecipe; ++seed) {
    const Profile profile = random_profile({.seed = seed, .events = Events::spans});
    if (profile.flows.empty()) continue;
    flows += profile.flows.size();
    std::string messages;
    const LoadedProfile back = convert(profile, {}, messages, Needs::everything());
    if (writer.carries.has(Detail::flows)) {
      ASSERT_EQ(spell_flows(back.profile), spell_flows(profile)) << "seed " << seed;
    } else if (!writer.not_expected.has(Detail::flows)) {
      ASSERT_TRUE(contains(messages, "flows")) << messages;
    }
  }
  EXPECT_GT(flows, kSeedsPerRecipe);
}

TEST_P(RoundTrip, KeepsAllocations) {
  for_each_trip({.events = Events::allocations}, expect_intact);
}

TEST_P(RoundTrip, KeepsStacksWhateverTheirNames) {
  for (const Events events : {Events::untimed, Events::spans}) {
    for_each_trip({.events = events, .names = Names::hostile}, expect_intact);
  }
}

TEST_P(RoundTrip, KeepsFractionsAndSignsOrSaysThatItDoesNot) {
  for (const Events events : {Events::untimed, Events::timed}) {
    for_each_trip({.events = events, .weights = Weights::fractional}, [](const Trip& trip) {
      contains(trip.messages, "fractions") ? expect_rounded(trip) : expect_intact(trip);
    });
    for_each_trip({.events = events, .weights = Weights::negative}, [](const Trip& trip) {
      contains(trip.messages, "negative weights") ? expect_no_lighter(trip) : expect_intact(trip);
    });
  }
}

TEST_P(RoundTrip, KeepsAnEmptyProfileEmpty) {
  if (GetParam() == "folded") {  // which then has no line to be known by
    LoadedProfile empty{ProfileBuilder().finish(), {{"input"}}};
    EXPECT_EQ(write_as("folded", empty), "");
    return;
  }
  std::string messages;
  const LoadedProfile back = convert(ProfileBuilder().finish(), {}, messages);
  EXPECT_EQ(back.origins.front().format, GetParam());
  EXPECT_TRUE(back.profile.is_empty());
}

INSTANTIATE_TEST_SUITE_P(All, RoundTrip, testing::ValuesIn(readable_outputs()),
                         [](const auto& format) { return replace_all(format.param, "-", "_"); });

}  // namespace
}  // namespace flamekit::test
