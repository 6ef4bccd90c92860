#include "formats/runtimes/v8/node_tree.h"

namespace flamekit::v8 {
namespace {

constexpr Reason kMissingNode{Severity::warning, "missing-frame",
                              "a stack has a frame that the file does not define",
                              "it is shown as [unknown]; the recording may have lost events"};
constexpr Reason kNodeCycle{Severity::warning, "frame-cycle", "a frame is its own caller",
                            "its stack was cut there; save or copy the profile again"};

}  // namespace

NodeId NodeTree::node(int64_t key) {
  const auto [entry, is_new] = keys_.try_emplace(key);
  if (is_new) entry.value() = add();
  return entry->second;
}

void NodeTree::define(NodeId node, FrameId frame) {
  nodes_[node].frame = frame;
  nodes_[node].is_defined = true;
}

FrameId NodeTree::frame_of(const Node& node) {
  if (node.is_defined) return node.frame;
  context_.diagnostics.report(kMissingNode);
  return context_.profile.frame({.name = kUnknownName});
}

StackId NodeTree::stack(NodeId node) {
  for (; node != kNo<NodeId> && !nodes_[node].is_visited; node = nodes_[node].parent) {
    nodes_[node].is_visited = true;
    path_.push_back(node);
  }
  StackId stack = node == kNo<NodeId> ? kEmptyStack : nodes_[node].stack;
  if (stack == kNo<StackId>) {
    context_.diagnostics.report(kNodeCycle);
    stack = kEmptyStack;
  }
  for (; !path_.empty(); path_.pop_back()) {
    Node& next = nodes_[path_.back()];
    const FrameId frame = frame_of(next);
    if (frame != kNo<FrameId>) stack = context_.profile.stack(stack, frame);
    next.stack = stack;
  }
  return stack;
}

}  // namespace flamekit::v8
