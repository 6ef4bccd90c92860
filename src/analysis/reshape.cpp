#include "analysis/reshape.h"

#include <algorithm>

#include "analysis/roots.h"
#include "analysis/stack_reverser.h"
#include "model/merge.h"

namespace flamekit {
namespace {

bool has_an_empty_stack(const Profile& profile) {
  return std::any_of(profile.tables.begin(), profile.tables.end(), [](const SampleTable& table) {
    return std::find(table.stacks.begin(), table.stacks.end(), kEmptyStack) != table.stacks.end();
  });
}

class Rooter {
 public:
  Rooter(const Profile& source, const Rooting& rooting, Needs needs)
      : source_(source), rooting_(rooting), target_(needs), copier_(target_, source) {
    const RootNamer namer = root_namer(source, rooting.root);
    for (const TrackId track : ids_of(source.tracks)) {
      const std::string name = namer(track).value_or("");
      roots_.add(name.empty() ? kNo<FrameId> : group(name));
    }
    // Roots that are part of the stacks must not be added again.
    if (rooting.root != RootBy::none) target_.set_default_root(RootBy::none);
  }

  Profile run() && {
    copier_.copy_rows([this](const SampleTable& table, size_t row) {
      return rooted(table.tracks[row], table.stacks[row]);
    });
    copier_.copy_counters();
    copier_.copy_flows([this](const FlowEnd& end) {
      return end.stack == kEmptyStack ? kEmptyStack : rooted(end.track, end.stack);
    });
    return std::move(target_).finish();
  }

 private:
  FrameId group(std::string_view name) {
    return target_.frame({.name = name, .kind = FrameKind::group});
  }

  StackId rooted(TrackId track, StackId source_stack) {
    const auto [known, is_new] = rooted_.try_emplace({roots_[track], source_stack});
    if (is_new) known.value() = stack(roots_[track], source_stack);
    return known->second;
  }

  StackId stack(FrameId root, StackId source_stack) {
    source_.stacks.copy_frames(source_stack, frames_);
    if (root != kNo<FrameId>) {
      // A call tree's own row for the thread gives way to the root that was asked for.
      const auto is_code = [&](FrameId id) { return source_.frames[id].kind != FrameKind::group; };
      frames_.erase(frames_.begin(), std::find_if(frames_.begin(), frames_.end(), is_code));
    }
    for (FrameId& frame : frames_) frame = copier_.frame(frame);
    if (root != kNo<FrameId>) frames_.insert(frames_.begin(), root);
    if (frames_.empty() && rooting_.names_empty_stacks) frames_.push_back(group(kNoStackName));
    return target_.stack(frames_);
  }

  const Profile& source_;
  const Rooting& rooting_;
  ProfileBuilder target_;
  ProfileCopier copier_;
  IdVector<TrackId, FrameId> roots_;
  HashMap<std::tuple<FrameId, StackId>, StackId> rooted_;
  std::vector<FrameId> frames_;
};

}  // namespace

bool Rooting::changes(const Profile& profile) const {
  return root != RootBy::none || (names_empty_stacks && has_an_empty_stack(profile));
}

Profile with_roots(const Profile& profile, const Rooting& rooting, Needs needs) {
  return Rooter(profile, rooting, needs).run();
}

void reverse_stacks(Profile& profile) {
  StackReverser reverser(profile.stacks);
  for (SampleTable& table : profile.tables) reverser.reverse(table.stacks);
  profile.stacks = std::move(reverser).finish();
  for (Flow& flow : profile.flows) flow.source.stack = flow.target.stack = kEmptyStack;
}

}  // namespace flamekit
