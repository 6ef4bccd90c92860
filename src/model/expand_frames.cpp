#include "model/expand_frames.h"

#include "model/merge.h"

namespace flamekit {

Profile expand_frames(const Profile& source, Needs needs, const FrameExpander& expand) {
  ProfileBuilder target(needs);
  FrameExpansions expansions;
  for (const FrameId frame : ids_of(source.frames)) expansions.add(expand(frame, target));

  ProfileCopier copier(target, source, ProfileCopier::Frames::left_out);
  StackExpander stacks(target, source.stacks, expansions);
  copier.copy_rows(
      [&](const SampleTable& table, size_t row) { return stacks.expand(table.stacks[row]); });
  copier.copy_counters();
  copier.copy_flows([&](const FlowEnd& end) { return stacks.expand(end.stack); });
  return std::move(target).finish();
}

}  // namespace flamekit
