// A call tree whose nodes refer to one another by keys, in any order, turned into stacks.
//
// The links are not trusted: a node may be missing, or its own ancestor.
#pragma once

#include <vector>

#include "formats/reader.h"

namespace flamekit::v8 {

enum class NodeId : uint32_t {};

class NodeTree {
 public:
  explicit NodeTree(ReadContext& context) : context_(context) {}

  NodeId add() { return nodes_.add({}); }

  // Adds the node if the key is new.
  NodeId node(int64_t key);
  void set_key(NodeId node, int64_t key) { keys_[key] = node; }

  // `kNo` makes it a node that adds nothing to a stack, such as the root.
  void define(NodeId node, FrameId frame);
  void link(NodeId parent, NodeId child) { nodes_[child].parent = parent; }

  // Ask only once the node and its callers are complete.
  StackId stack(NodeId node);

  // Drops this node and all later ones, to which nothing may refer.
  void forget_from(NodeId node) { nodes_.resize(index_of(node)); }

 private:
  struct Node {
    NodeId parent = kNo<NodeId>;
    FrameId frame = kNo<FrameId>;
    StackId stack = kNo<StackId>;
    bool is_defined = false;
    bool is_visited = false;
  };

  FrameId frame_of(const Node& node);

  ReadContext& context_;
  LargeIdVector<NodeId, Node> nodes_;
  HashMap<int64_t, NodeId> keys_;
  std::vector<NodeId> path_;
};

}  // namespace flamekit::v8
