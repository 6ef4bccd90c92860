#include "query/links.h"

namespace flamekit::query {
namespace {

// Where one span ends just as another with its stack starts, the later one holds the flow.
LargeIdVector<FlowEndId, uint32_t> find_holders(const Profile& profile, const JoinedRows& spans) {
  LargeIdVector<FlowEndId, uint32_t> holders(2 * profile.flows.size(), kNoSpan);
  const FlowEndIndex ends(profile);
  for (uint32_t span = 0; span < spans.size(); ++span) {
    const JoinedRows::Row row = spans[span];
    for (const auto& end :
         ends.within(row.track(), profile.stacks.frame(row.stack()), row.time(), row.end())) {
      if (end.stack == row.stack()) holders[end.id] = span;
    }
  }
  return holders;
}

// The model also has every start of a set, which no row need have.
LargeVector<TagOfSet> list_tags(const Profile& profile) {
  IdVector<TagSetId, uint8_t> is_used(profile.tag_sets.size());
  for (const SampleTable& table : profile.tables) {
    for (const TagSetId set : table.tags) is_used[set] = 1;
  }
  LargeVector<TagOfSet> tags;
  for (const TagSetId set : ids_of(profile.tag_sets)) {
    if (is_used[set] == 0) continue;
    const auto first = std::ssize(tags);
    for (TagSetId tag = set; tag != kNoTags; tag = profile.tag_sets[tag].rest) {
      tags.push_back({set, tag});
    }
    std::reverse(tags.begin() + first, tags.end());
  }
  return tags;
}

}  // namespace

uint32_t Links::frames_in(StackId stack) {
  if (!depths_) depths_ = profile_.stacks.depths();
  return (*depths_)[stack];
}

uint32_t Links::parent_of(size_t span) {
  if (!parents_) parents_ = spans_.find_parents(profile_.stacks);
  return (*parents_)[span];
}

uint32_t Links::span_holding(FlowEndId end) {
  if (!holders_) holders_ = find_holders(profile_, spans_);
  return (*holders_)[end];
}

const LargeVector<TagOfSet>& Links::tags() {
  if (!tags_) tags_ = list_tags(profile_);
  return *tags_;
}

}  // namespace flamekit::query
