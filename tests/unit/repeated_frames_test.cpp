#include "model/repeated_frames.h"

#include <gtest/gtest.h>

#include <random>

#include "formats/interchange/folded/lines.h"
#include "model/merge.h"
#include "support.h"

namespace flamekit::test {
namespace {

// Six frames with three names, which their lines keep apart until those are wiped.
Profile profile_with_repeats(uint32_t seed) {
  std::mt19937 random(seed);
  ProfileBuilder builder({.locations = true});
  const TableId table = builder.table({builder.metric("samples", "samples")});
  for (int sample = 0; sample < 60; ++sample) {
    StackId stack = kEmptyStack;
    for (auto depth = 1 + random() % 5; depth > 0; --depth) {
      const auto line = static_cast<uint32_t>(random() % 6);
      stack = builder.stack(stack, builder.frame({.name = std::to_string(line / 2), .line = line}));
    }
    builder.add(table, {stack}, Weight(1));
  }
  Profile profile = std::move(builder).finish();
  profile.frames.edit_all([](FrameId /*id*/, Frame& frame) { frame.line = 0; });
  return profile;
}

std::string lines_of(const CallTree& tree) {
  std::string text;
  Output output = Output::to_string(text);
  folded::write_lines(tree, {}, output);
  output.finish();
  return text;
}

TEST(RepeatedFrames, MergeInPlaceAsInACopy) {
  for (uint32_t seed = 0; seed < 50; ++seed) {
    Profile profile = profile_with_repeats(seed);
    const Profile copy = copy_profile(profile, {});
    vacate_repeated_frames(profile);
    const CallTree tree(profile, {.weights = MetricId{}});
    EXPECT_EQ(&tree.stacks(), &profile.stacks) << "the tree shares the stacks";
    EXPECT_EQ(lines_of(tree), lines_of(CallTree(copy, {.weights = MetricId{}}))) << seed;
  }
}

}  // namespace
}  // namespace flamekit::test
