// What the tables show that the model does not store. Each is worked out when it is first read.
#pragma once

#include <optional>

#include "analysis/flow_ends.h"
#include "analysis/joined_rows.h"
#include "analysis/span_tree.h"

namespace flamekit::query {

inline constexpr uint32_t kNoSpan = kNoParentRow;

// One tag of a set that some row has.
struct TagOfSet {
  TagSetId set;
  TagSetId tag;  // the set that ends in it
};

class Links {
 public:
  Links(const Profile& profile, const JoinedRows& spans) : profile_(profile), spans_(spans) {}

  uint32_t frames_in(StackId stack);
  uint32_t parent_of(size_t span);
  uint32_t span_holding(FlowEndId end);
  const LargeVector<TagOfSet>& tags();

 private:
  const Profile& profile_;
  const JoinedRows& spans_;
  std::optional<LargeIdVector<StackId, uint32_t>> depths_;
  std::optional<LargeVector<uint32_t>> parents_;
  std::optional<LargeIdVector<FlowEndId, uint32_t>> holders_;
  std::optional<LargeVector<TagOfSet>> tags_;
};

}  // namespace flamekit::query
