#include "analysis/flame_search.h"

#include <algorithm>

namespace flamekit {

FlameMatches find_in_flames(const CallTree& tree, const FrameMarks& marks) {
  const StackTable& stacks = tree.stacks();
  std::vector<std::pair<Weight, StackId>> found(1);          // with their widths, negated
  LargeIdVector<StackId, uint32_t> match_of(stacks.size());  // in `found`, whose first is none
  for (size_t index = 1; index < stacks.size(); ++index) {
    const auto stack = id_at<StackId>(index);
    match_of[stack] = match_of[stacks.parent(stack)];
    if (match_of[stack] != 0 || marks[stacks.frame(stack)] == 0) continue;
    match_of[stack] = static_cast<uint32_t>(found.size());
    found.emplace_back(Weight(), stack);
  }
  FlameMatches matches;
  const TreeRows& rows = tree.rows();
  for (size_t row = 0; row < rows.size(); ++row) {
    const uint32_t match = match_of[rows.stacks[row]];
    if (match == 0) continue;
    const Weight before = rows.baseline.empty() ? Weight() : rows.baseline[row];
    found[match].first -= std::max(rows.weights[row].magnitude(), before.magnitude());
    matches.weight += rows.weights[row];
  }
  std::erase_if(found, [](const auto& match) { return match.first.is_zero(); });
  std::ranges::sort(found);
  for (const auto& match : found) matches.stacks.push_back(match.second);
  return matches;
}

}  // namespace flamekit
