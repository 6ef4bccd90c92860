// Stacks from the model to the picture, checked against plain maps of names.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <thread>

#include "analysis/flame_layout.h"
#include "base/text.h"
#include "support.h"

namespace flamekit::test {
namespace {

using Path = std::vector<std::string>;
using Samples = std::vector<std::pair<Path, int64_t>>;

// Some names continue others with a byte that sorts before `;`, before a digit, or after both.
Samples random_samples(unsigned seed) {
  constexpr std::string_view kNames[] = {"a", "a.x", "a 1", "a 5 b", "a!", "a<", "ab", "b", "é"};
  std::mt19937 random(seed);
  Samples samples(1 + random() % 150);
  for (auto& [path, weight] : samples) {
    path.resize(1 + random() % 4);
    for (std::string& name : path) name = kNames[random() % std::size(kNames)];
    weight = static_cast<int64_t>(1 + random() % 30);
  }
  return samples;
}

std::string as_text(const Samples& samples) {
  std::string text;
  for (const auto& [path, weight] : samples) {
    text += join(path, ";") + " " + std::to_string(weight) + "\n";
  }
  return text;
}

LoadedProfile load_samples(const Samples& samples, Needs needs = {}) {
  return load(as_text(samples), {.format = &input_format_named("folded"), .needs = needs});
}

std::string fold_naively(const Samples& samples) {
  std::map<Path, int64_t> sums;
  for (const auto& [path, weight] : samples) sums[path] += weight;
  std::vector<std::string> lines;
  lines.reserve(sums.size());
  for (const auto& sum : sums) lines.push_back(as_text({sum}));
  std::sort(lines.begin(), lines.end());
  return join(lines, "");
}

// Each box as `name@depth:start+width`.
std::vector<std::string> lay_out(const Profile& profile, const FlameOptions& options) {
  const CallTree tree(profile, shape_for(profile, {}));
  std::vector<std::string> boxes;
  for (const FlameBox& box : lay_out_flames(tree, options)) {
    boxes.push_back((box.depth == 0 ? "" : tree.labels()[box.label].name) + "@" +
                    std::to_string(box.depth) + ":" + box.start.to_string() + "+" +
                    box.width.to_string());
  }
  return boxes;
}

// A map of paths is in preorder, with siblings by name.
std::vector<std::string> lay_out_naively(const Samples& samples, double least_share) {
  std::map<Path, int64_t> widths;
  for (const auto& [path, weight] : samples) {
    Path prefix;
    widths[prefix] += weight;
    for (const std::string& name : path) {
      prefix.push_back(name);
      widths[prefix] += weight;
    }
  }
  const double least = static_cast<double>(widths[{}]) * least_share;
  std::map<size_t, int64_t> next_start;  // at each depth
  std::vector<std::string> boxes;
  for (const auto& [path, width] : widths) {
    const int64_t start = next_start[path.size()];
    next_start[path.size()] += width;
    next_start[path.size() + 1] = start;
    if (static_cast<double>(width) < least) continue;
    boxes.push_back((path.empty() ? "" : path.back()) + "@" + std::to_string(path.size()) + ":" +
                    std::to_string(start) + "+" + std::to_string(width));
  }
  return boxes;
}

class RandomProfile : public testing::TestWithParam<unsigned> {
 protected:
  Samples samples_ = random_samples(GetParam());
};

TEST_P(RandomProfile, GetsOneIdForEachDistinctStack) {
  StringTable names;
  StackTable table;
  std::map<std::vector<FrameId>, StackId> ids{{{}, kEmptyStack}};
  for (const auto& [path, weight] : samples_) {
    std::vector<FrameId> frames;
    StackId stack = kEmptyStack;
    for (const std::string& name : path) {
      frames.push_back(id_at<FrameId>(index_of(names.intern(name))));
      const StackId parent = std::exchange(stack, table.intern(stack, frames.back()));
      ASSERT_LT(parent, stack);
      ASSERT_EQ(ids.try_emplace(frames, stack).first->second, stack);
    }
    std::vector<FrameId> copied;
    table.copy_frames(stack, copied);
    ASSERT_EQ(copied, frames);
  }
  EXPECT_EQ(table.size(), ids.size());
}

TEST_P(RandomProfile, FoldsToLinesSortedByBytes) {
  LoadedProfile loaded = load_samples(samples_);
  EXPECT_EQ(write_as("folded", loaded), fold_naively(samples_));
}

TEST_P(RandomProfile, ReversesEveryStack) {
  LoadedProfile loaded = load_samples(samples_);
  for (auto& [path, weight] : samples_) std::reverse(path.begin(), path.end());
  EXPECT_EQ(write_as("folded", loaded, {.reverse = true}), fold_naively(samples_));
}

TEST_P(RandomProfile, IsLaidOutByName) {
  const LoadedProfile loaded = load_samples(samples_);
  for (const double least_share : {0.0, 1.0 / 64}) {
    EXPECT_EQ(lay_out(loaded.profile, {.least_share = least_share}),
              lay_out_naively(samples_, least_share));
  }
}

TEST_P(RandomProfile, MergesAsIfItsPartsWereOneFile) {
  const TemporaryFolder folder;
  const Samples other = random_samples(GetParam() + 1000);
  write_file(folder / "first", as_text(samples_));
  write_file(folder / "second", gzip(as_text(other)));
  LoadedProfile merged = load_profile({folder / "first", folder / "second"},
                                      {.format = &input_format_named("folded")});
  samples_.insert(samples_.end(), other.begin(), other.end());
  EXPECT_EQ(write_as("folded", merged), fold_naively(samples_));
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProfile, testing::Range(0U, 20U));

std::string picture_of(std::string_view folded, const FlameOptions& options) {
  return join(lay_out(load(folded, {.needs = {.timeline = true}}).profile, options), " ");
}

TEST(FlameLayout, PutsTheHeaviestSiblingFirst) {
  EXPECT_EQ(picture_of("c 1\na 1\nb;x 5\n", {.order = SiblingOrder::weight}),
            "@0:0+7 b@1:0+5 x@2:0+5 a@1:5+1 c@1:6+1");
}

TEST(FlameLayout, MergesOnlyNeighboursInAChart) {
  EXPECT_EQ(picture_of("a;x 1\na;y 2\nb 3\na;x 4\n", {.order = SiblingOrder::time}),
            "@0:0+10 a@1:0+3 x@2:0+1 y@2:1+2 b@1:3+3 a@1:6+4 x@2:6+4");
}

TEST(FlameLayout, PutsOwnWeightOnTheLeftOnlyIfAsked) {
  EXPECT_EQ(picture_of("a 2\na;x 1\n", {}), "@0:0+3 a@1:0+3 x@2:0+1");
  EXPECT_EQ(picture_of("a 2\na;x 1\n", {.rules = {.puts_own_weight_left = true}}),
            "@0:0+3 a@1:0+3 x@2:2+1");
}

TEST(FlameLayout, GivesRoomToNegativeAndVanishedStacks) {
  EXPECT_EQ(picture_of("a;x 2\na;y -3\n", {}), "@0:0+5 a@1:0+5 x@2:0+2 y@2:2+3");
  EXPECT_EQ(picture_of("a;x 1 2\na;y 3 0\n", {}), "@0:0+5 a@1:0+5 x@2:0+2 y@2:2+3");
  EXPECT_EQ(picture_of("a;x 1 2\na;y 3 0\n", {.rules = {.ignores_baseline_width = true}}),
            "@0:0+2 a@1:0+2 x@2:0+2");
}

TEST(CallTree, CollapsesOnlyDirectRecursion) {
  const LoadedProfile loaded = load("a;a;b;b;b;a 1\n");
  const CallTree tree(loaded.profile, {.weights = MetricId{}, .collapse_recursion = true});
  std::vector<FrameId> frames;
  tree.stacks().copy_frames(tree.rows().stacks.front(), frames);
  std::string names;
  for (const FrameId frame : frames) names += tree.labels()[frame].name;
  EXPECT_EQ(names, "aba");
}

TEST(DeepStack, ExhaustsNoCallStack) {
  constexpr size_t kDepth = 100'000;
  const Samples samples{{Path(kDepth, "f"), 3}};
  LoadedProfile loaded = load_samples(samples);
  for (const bool reverse : {false, true}) {
    EXPECT_TRUE(write_as("folded", loaded, {.reverse = reverse}) == as_text(samples));
  }
  for (const SiblingOrder order : {SiblingOrder::name, SiblingOrder::time}) {
    EXPECT_EQ(lay_out(loaded.profile, {.order = order}).back(), "f@100000:0+3");
  }
  EXPECT_TRUE(contains(write_as("svg", loaded), "</svg>"));
}

TEST(Merging, KeepsThreadsAndTheWholeTimeRange) {
  const TemporaryFolder folder;
  write_file(folder / "late", "app 4101 9.000000: 5 cycles: \n\t1 f (/app)\n\n");
  write_file(folder / "early", "app 4100 2.000000: 7 cycles: \n\t1 f (/app)\n\n");
  LoadedProfile merged = load_profile({folder / "late", folder / "early"}, {});
  EXPECT_EQ(write_as("folded", merged), "app;f 12\n");
  EXPECT_EQ(write_as("folded", merged, {.metric = "samples", .root = RootBy::thread}),
            "app (4100);f 1\napp (4101);f 1\n");
  const TimeRange range = merged.profile.time_range.value_or(TimeRange());
  EXPECT_EQ(range.first, 2'000'000'000);
  EXPECT_EQ(range.last, 9'000'000'000);
}

// Reading a trace forks, and the copy would wait forever for a lock that another thread held.
TEST(Merging, StartsNoThreadBesideACtfTrace) {
  const TemporaryFolder folder;
  write_file(folder / "stacks", "f 1\n");
  std::vector<std::string> paths(40, folder / "stacks");
  const auto is_read_on_other_threads = [&, caller = std::this_thread::get_id()] {
    bool found = false;
    const auto note = [&](auto...) { found = found || std::this_thread::get_id() != caller; };
    // The trace has other metrics, so it is refused, but only after it was read.
    error_of([&] { load_profile(paths, {.read = {.threads = 4}, .progress = note}); });
    return found;
  };
  EXPECT_TRUE(is_read_on_other_threads());
  paths.push_back(data_path("fixtures/ctf/lttng-calls"));
  EXPECT_FALSE(is_read_on_other_threads());
}

TEST(Merging, RefusesToAddDifferentMetrics) {
  const TemporaryFolder folder;
  write_file(folder / "cycles", "app 4100 1.000000: 5 cycles: \n\t1 f (/app)\n\n");
  write_file(folder / "clock", "app 4100 1.000000: 7 cpu-clock: \n\t1 f (/app)\n\n");
  const std::vector<std::string> paths{folder / "cycles", folder / "clock"};
  EXPECT_PRED2(contains, error_of([&] { load_profile(paths, {}); }), "cannot merge");

  LoadedProfile merged = load_profile(paths, {.metric = "samples"});
  EXPECT_EQ(write_as("folded", merged, {.metric = "samples"}), "app;f 2\n");
}

}  // namespace
}  // namespace flamekit::test
