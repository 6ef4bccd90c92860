// What filters do to flows. An end is judged as its span or instant would be at the end's own time,
// and a flow stays if both of its ends do.
#pragma once

#include "analysis/filters/row_selector.h"
#include "analysis/filters/stack_editor.h"
#include "analysis/flow_ends.h"

namespace flamekit {

class FlowFilter {
 public:
  // The profile must still have its spans.
  explicit FlowFilter(const Profile& source);

  // Gives each end of the source's flows the editor's stack, or `kNo`. Unless `spans_stay`, an end
  // on a span is left with its track and time.
  void edit(std::span<Flow> flows, const RowSelector& selector, StackEditor& editor,
            bool spans_stay) const;

 private:
  struct Holder {
    RowKind kind = RowKind::spans;
    TagSetId tags = kNoTags;
  };

  IdVector<FlowEndId, Holder> holders_;
};

}  // namespace flamekit
