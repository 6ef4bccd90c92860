// A profile's stacks as they will be shown: one metric, under thread roots, with frames that look
// alike merged. Folded output and flame graphs are both made from it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/builder.h"

namespace flamekit {

// All that is shown of a frame. Siblings with equal labels are one node.
struct Label {
  std::string name;
  std::string module;
  FrameKind kind = FrameKind::user;
  bool inlined = false;

  auto key() const { return std::tie(name, module, kind, inlined); }
  bool operator==(const Label&) const = default;
};

// Appends a frame's labels, root first: none hides the frame, and several split it.
using Labeler = std::function<void(const FrameInfo& frame, std::vector<Label>& labels)>;

// Names a track's root frame. An empty name is no root; no name leaves the track's samples out.
using RootNamer = std::function<std::optional<std::string>(TrackId track)>;

struct TreeShape {
  // The metrics that feed the tree's three columns.
  std::optional<MetricId> weights;
  std::optional<MetricId> baseline;
  std::optional<MetricId> counts;

  RootNamer root;  // unset: no roots
  Labeler label;   // unset: name, module and kind. Roots pass through it as groups.
  bool collapse_recursion = false;

  // Only the stacks that start with this path stay, once they are reversed. It is spelled as a
  // folded stack is.
  std::string zoom;
};

// Where a tree's weight lies. A stack may have several rows. Those of one root are together, in
// time order if the profile has its timeline. A column that nothing feeds is empty.
struct TreeRows {
  LargeVector<StackId> stacks;
  LargeVector<Weight> weights;
  LargeVector<Weight> baseline;
  LargeVector<Weight> counts;

  size_t size() const { return stacks.size(); }
};

class CallTree {
 public:
  CallTree() = default;

  // Throws UsageError if no stack starts with the zoom's path.
  CallTree(const Profile& profile, const TreeShape& shape, bool is_reversed = false);

  // The profile must outlive the tree, which shares its stacks when the shape changes none.
  void add(const Profile& profile, const TreeShape& shape);

  // A stack's frame ids index the labels.
  const StackTable& stacks() const {
    return shared_stacks_ != nullptr ? *shared_stacks_ : own_stacks_;
  }
  const Dictionary<FrameId, Label>& labels() const { return labels_; }
  const TreeRows& rows() const { return rows_; }

 private:
  class Adder;

  void reverse();
  void zoom(std::string_view path);

  const StackTable* shared_stacks_ = nullptr;
  StackTable own_stacks_;
  Dictionary<FrameId, Label> labels_;
  TreeRows rows_;
};

}  // namespace flamekit
