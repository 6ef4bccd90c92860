// What the terminal's screen asks of the analysis, held against what the commands ask.
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "analysis/call_graph.h"
#include "analysis/filters/apply.h"
#include "analysis/flame_layout.h"
#include "analysis/flame_search.h"

namespace flamekit {
namespace {

// Its weights span many orders of magnitude, so that most frames are too narrow to draw.
Profile skewed_profile(uint32_t seed) {
  std::mt19937 random(seed);
  ProfileBuilder builder;
  const TableId table = builder.table({builder.metric("samples", "samples")});
  for (int row = 0; row < 300; ++row) {
    std::vector<FrameId> frames(1 + random() % 7);
    for (FrameId& frame : frames) frame = builder.frame({.name = std::to_string(random() % 4)});
    builder.add(table, {builder.stack(frames)}, Weight(int64_t{1} << random() % 20));
  }
  return std::move(builder).finish();
}

bool starts_with_stack(const StackTable& stacks, StackId stack, StackId start) {
  while (stack > start) stack = stacks.parent(stack);
  return stack == start;
}

TEST(Zooming, LaysOutExactlyTheFramesThatAreWideEnough) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    const Profile profile = skewed_profile(seed);
    const CallTree tree(profile, {.weights = MetricId{}});
    const std::vector<FlameBox> all = lay_out_flames(tree, {});
    for (size_t zoom = 1; zoom < all.size(); zoom += 37) {
      std::map<StackId, std::pair<Weight, Weight>> wanted;
      for (const FlameBox& box : all) {
        const bool is_inside = starts_with_stack(tree.stacks(), box.stack, all[zoom].stack);
        if (share(box.width, all[is_inside ? zoom : 0].width) >= 0.03 ||
            starts_with_stack(tree.stacks(), all[zoom].stack, box.stack)) {
          wanted[box.stack] = {box.start, box.width};
        }
      }
      std::map<StackId, std::pair<Weight, Weight>> found;
      for (const FlameBox& box :
           lay_out_flames(tree, {.least_share = 0.03, .magnified = all[zoom].stack})) {
        found[box.stack] = {box.start, box.width};
      }
      EXPECT_TRUE(found == wanted) << "seed " << seed << ", box " << zoom;
    }
  }
}

TEST(Zooming, SearchesAndFiltersAsFocusDoes) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    const Profile profile = skewed_profile(seed);
    const Filters filters{.select = {.focus = {Pattern("2")}}};
    const Weight wanted = apply_filters(Profile(profile), filters, {}).total(MetricId{});
    EXPECT_EQ(filtered_copy(profile, filters).total(MetricId{}), wanted);

    const CallTree tree(profile, {.weights = MetricId{}});
    FrameMarks marks;
    for (const Label& label : tree.labels()) marks.add(label.name == "2" ? 1 : 0);
    EXPECT_EQ(find_in_flames(tree, marks).weight, wanted);
  }
}

TEST(Zooming, FindsTheCallsAroundOneFunction) {
  const Profile profile = skewed_profile(1);
  const WeighedStacks stacks(profile, MetricId{});
  const FunctionTable table(profile, stacks);
  const auto touching_first = [](const std::vector<CallEdge>& edges) {
    std::map<std::pair<GroupId, GroupId>, Weight> weights;
    for (const CallEdge& edge : edges) {
      if (edge.caller == GroupId{} || edge.callee == GroupId{})
        weights[{edge.caller, edge.callee}] = edge.weight;
    }
    return weights;
  };
  const std::vector<CallEdge> around = call_edges(stacks, table.groups, GroupId{});
  EXPECT_EQ(around.size(), 6U);
  EXPECT_TRUE(touching_first(around) == touching_first(call_edges(stacks, table.groups)));
}

}  // namespace
}  // namespace flamekit
