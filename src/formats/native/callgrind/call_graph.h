// Stacks estimated from a call graph, which says who called whom but not on whose behalf.
#pragma once

#include <vector>

#include "model/builder.h"

namespace flamekit::callgrind {

enum class NodeId : uint32_t {};

// The costs of one event.
struct CallGraph {
  struct Node {
    FrameId frame{};
    Weight self;
  };
  struct Call {
    NodeId caller{};
    NodeId callee{};
    double inclusive = 0;
  };

  IdVector<NodeId, Node> nodes;
  std::vector<Call> calls;
};

// Shares each node's self cost among its callers, and theirs, in proportion to the calls' inclusive
// cost. The shares add up to it exactly, and are whole if it is. No node is twice in one stack.
// The stacks number at most the nodes, the calls and a constant, however many paths there are.
void add_estimated_stacks(const CallGraph& graph, ProfileBuilder& profile, TableId table);

}  // namespace flamekit::callgrind
