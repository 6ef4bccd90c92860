// Who calls whom, and at what cost.
#pragma once

#include "analysis/function_table.h"

namespace flamekit {

struct CallEdge {
  GroupId caller{};
  GroupId callee{};
  Weight weight;             // of the stacks that have this call; one that has it twice counts once
  bool is_indirect = false;  // on some of them, frames that are passed over lie between the two
};

// Heaviest first. A function's calls to itself are left out. With `around`, so are all but the
// calls to and from that one.
std::vector<CallEdge> call_edges(const WeighedStacks& stacks, const FrameGroups& groups,
                                 std::optional<GroupId> around = {});

struct GraphLimits {
  size_t most_nodes = 48;
  double least_share = 0.005;
};

// As much of the graph as a person can read.
struct CallGraph {
  CallGraph(const WeighedStacks& stacks, const FunctionTable& table, Weight whole,
            const GraphLimits& limits);

  std::vector<GroupId> nodes;  // by falling total
  std::vector<CallEdge> edges;
};

}  // namespace flamekit
