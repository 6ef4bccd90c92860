#include "analysis/filters/stack_editor.h"

#include <fmt/format.h>

#include "analysis/filters/thread_pools.h"
#include "base/text.h"

namespace flamekit {
namespace {

std::string name_at(Granularity granularity, const FrameInfo& frame, std::string name) {
  switch (granularity) {
    case Granularity::function: return name;
    case Granularity::line:
      if (frame.line == 0) return name;
      return fmt::format("{} ({}:{})", name, base_name(frame.file), frame.line);
    case Granularity::file:
      return frame.file.empty() ? name_after_module(frame.module) : std::string(frame.file);
    case Granularity::module: break;
  }
  return std::string(frame.module.empty() ? kUnknownName : base_name(frame.module));
}

FrameInfo coarsened(FrameInfo frame, Granularity granularity) {
  frame.address = 0;
  frame.verbatim = {};
  if (granularity != Granularity::line) frame.line = 0;
  if (granularity >= Granularity::file) {
    frame.first_line = 0;
    frame.inlined = false;
  }
  if (granularity == Granularity::module) frame.file = {};
  return frame;
}

}  // namespace

StackEditor::StackEditor(const Profile& source, const StackEdits& edits, ProfileBuilder& target)
    : source_(source),
      edits_(edits),
      target_(target),
      hidden_(match_frames(source, edits.hide)),
      starts_(match_frames(source, edits.show_from)),
      frames_(source.frames.size(), kNo<FrameId>),
      roots_(source.tag_sets.size(), kNo<StackId>),
      mapper_(source.stacks) {
  for (const FrameId id : ids_of(source.frames)) {
    const Frame& frame = source.frames[id];
    if ((edits.no_inline && frame.inlined) ||
        (edits.no_kernel && frame.kind == FrameKind::kernel)) {
      hidden_[id] = 1;
    }
  }
  if (!edits.show_from.empty()) has_started_ = stacks_with(source.stacks, starts_);
  if (!edits.prune_from.empty()) find_cuts();
  if (edits.merge_pools) pools_ = pool_names(source);
}

// As in pprof, the cut is under the match nearest to the leaf.
void StackEditor::find_cuts() {
  const FrameMarks ends = match_frames(source_, edits_.prune_from, MatchIn::name);
  const StackTable& stacks = source_.stacks;
  cuts_ = LargeIdVector<StackId, StackId>(stacks.size(), kNo<StackId>);
  for (const StackId stack : ids_of(stacks)) {
    if (stack == kEmptyStack) continue;
    cuts_[stack] = ends[stacks.frame(stack)] != 0 ? stack : cuts_[stacks.parent(stack)];
  }
}

FrameId StackEditor::make_frame(FrameId frame) {
  FrameInfo info = describe(source_, frame);
  const auto pool = pools_.find(source_.functions[source_.frames[frame].function].name);
  std::string name(pool != pools_.end() ? pool->second : info.name);
  for (const auto& [pattern, replacement] : edits_.renamings)
    name = pattern.replace_in(name, replacement);
  if (edits_.granularity && info.kind != FrameKind::group) {
    name = name_at(*edits_.granularity, info, std::move(name));
    info = coarsened(info, *edits_.granularity);
  }
  if (name != info.name) {  // or a later style would undo the change
    info.symbol = info.verbatim = {};
    info.symbol_kind = SymbolKind::label;
    info.name = name.empty() ? kUnknownName : std::string_view(name);
  }
  return target_.frame(info);
}

FrameId StackEditor::target_frame(FrameId frame) {
  if (frames_[frame] == kNo<FrameId>) frames_[frame] = make_frame(frame);
  return frames_[frame];
}

// A call within one file or module is no call at that granularity.
bool StackEditor::merges(FrameId caller, FrameId callee) const {
  if (!edits_.collapse_recursion && edits_.granularity < Granularity::file) return false;
  const Profile& profile = target_.profile();
  const auto name_of = [&](FrameId frame) {
    return profile.functions[profile.frames[frame].function].name;
  };
  return name_of(caller) == name_of(callee);
}

StackId StackEditor::edit(StackId stack, StackId root) {
  const bool shows_all = edits_.show_from.empty();
  if (!cuts_.empty() && cuts_[stack] != kNo<StackId>) {
    // A cut above the first frame that is shown would leave nothing.
    if (shows_all || has_started_[cuts_[stack]] != 0) stack = cuts_[stack];
  }
  if (!shows_all && has_started_[stack] == 0) return kNo<StackId>;
  if (root != root_) mapper_.restart(root_ = root);

  return mapper_.map_nodes(stack, [&](StackId top, StackId node) {
    const FrameId source_frame = source_.stacks.frame(node);
    if (hidden_[source_frame] != 0 || (!shows_all && has_started_[node] == 0)) return top;
    const FrameId frame = target_frame(source_frame);
    const bool repeats = top != root && merges(target_.profile().stacks.frame(top), frame);
    return repeats ? top : target_.stack(top, frame);
  });
}

StackId StackEditor::root_for(TagSetId tags) {
  if (edits_.root_label.empty()) return kEmptyStack;
  if (roots_[tags] != kNo<StackId>) return roots_[tags];
  std::string name = fmt::format("[no {}]", edits_.root_label);
  for (const TagInfo& tag : describe(source_, tags)) {
    if (tag.name == edits_.root_label) name = fmt::format("{}={}", tag.name, tag.value);
  }
  return roots_[tags] = target_.stack(kEmptyStack, target_.frame({.name = name}));
}

}  // namespace flamekit
