#include "analysis/call_graph.h"

#include <algorithm>
#include <map>
#include <set>

namespace flamekit {
namespace {

// A function is worth a box for what it costs itself, and for the paths that fork or meet at it.
// One that only passes a call on is the first to go.
IdVector<GroupId, double> interest_of(const FunctionTable& table,
                                      const std::vector<CallEdge>& edges) {
  IdVector<GroupId, double> heaviest_in(table.functions.size());
  IdVector<GroupId, double> heaviest_out(table.functions.size());
  for (const CallEdge& edge : edges) {
    const double weight = edge.weight.magnitude().to_double();
    heaviest_in[edge.callee] = std::max(heaviest_in[edge.callee], weight);
    heaviest_out[edge.caller] = std::max(heaviest_out[edge.caller], weight);
  }
  IdVector<GroupId, double> interest;
  for (const GroupId id : ids_of(table.functions)) {
    const double self = table.functions[id].self.weight.magnitude().to_double();
    const double total = table.functions[id].total.weight.magnitude().to_double();
    interest.add(self + (total - heaviest_out[id]) + (total - heaviest_in[id]) / 2 + total / 50);
  }
  return interest;
}

class EdgeThinner {
 public:
  // Edges must come heaviest first. Each node keeps its heaviest way in.
  bool admits(const CallEdge& edge, bool is_light) {
    const bool is_first = entered_.insert(edge.callee).second;
    if (!is_first && (is_light || (edge.is_indirect && reaches(edge.caller, edge.callee))))
      return false;
    callees_.emplace(edge.caller, edge.callee);
    return true;
  }

 private:
  bool reaches(GroupId from, GroupId to) const {
    std::set<GroupId> seen{from};
    for (std::vector<GroupId> next{from}; !next.empty();) {
      const auto [first, last] = callees_.equal_range(next.back());
      next.pop_back();
      for (auto edge = first; edge != last; ++edge) {
        if (seen.insert(edge->second).second) next.push_back(edge->second);
      }
    }
    return seen.contains(to);
  }

  std::set<GroupId> entered_;
  std::multimap<GroupId, GroupId> callees_;
};

}  // namespace

std::vector<CallEdge> call_edges(const WeighedStacks& stacks, const FrameGroups& groups,
                                 std::optional<GroupId> around) {
  constexpr size_t kNoEdge = SIZE_MAX;
  struct Step {
    GroupId group;  // the nearest that is not passed over
    bool is_own;
    size_t edge;
  };
  std::vector<CallEdge> edges;
  HashMap<std::tuple<GroupId, GroupId>, size_t> edge_indexes;
  OutermostTotals totals;
  std::vector<Step> path{{kNo<GroupId>, true, kNoEdge}};
  stacks.walk(
      [&](FrameId frame, const Cost& sum, const Cost& /*self*/) {
        const Step caller = path.back();
        const GroupId callee = groups[frame];
        if (callee == kNo<GroupId>) return path.push_back({caller.group, false, kNoEdge});
        const bool is_wanted = !around || caller.group == *around || callee == *around;
        if (!is_wanted || caller.group == kNo<GroupId> || caller.group == callee)
          return path.push_back({callee, true, kNoEdge});
        const auto [entry, is_new] = edge_indexes.try_emplace({caller.group, callee}, edges.size());
        if (is_new) edges.push_back({caller.group, callee});
        edges[entry->second].is_indirect |= !caller.is_own;
        totals.enter(entry->second, sum);
        path.push_back({callee, true, entry->second});
      },
      [&](FrameId /*frame*/, const Cost& sum) {
        if (path.back().edge != kNoEdge) totals.leave(path.back().edge, sum);
        path.pop_back();
      });
  for (size_t edge = 0; edge < edges.size(); ++edge) edges[edge].weight = totals[edge].weight;
  std::ranges::stable_sort(edges, std::greater(),
                           [](const CallEdge& edge) { return edge.weight.magnitude(); });
  return edges;
}

CallGraph::CallGraph(const WeighedStacks& stacks, const FunctionTable& table, Weight whole,
                     const GraphLimits& limits) {
  const auto total_of = [&](GroupId id) { return table.functions[id].total.weight.magnitude(); };
  for (const GroupId id : ids_of(table.functions)) {
    if (!total_of(id).is_zero() && share(total_of(id), whole) >= limits.least_share)
      nodes.push_back(id);
  }
  const IdVector<GroupId, double> interest = interest_of(table, call_edges(stacks, table.groups));
  // Names settle ties, so that the graph does not depend on the order of the input.
  const auto name_of = [&](GroupId id) { return table.functions[id].name; };
  std::ranges::sort(nodes, {}, [&](GroupId id) { return std::pair(-interest[id], name_of(id)); });
  nodes.resize(std::min(nodes.size(), limits.most_nodes));
  std::ranges::stable_sort(nodes, std::greater(), total_of);

  const std::set<GroupId> shown(nodes.begin(), nodes.end());
  FrameGroups groups = table.groups;
  for (GroupId& group : groups) group = shown.contains(group) ? group : kNo<GroupId>;
  std::vector<CallEdge> calls = call_edges(stacks, groups);
  std::ranges::sort(calls, {}, [&](const CallEdge& call) {
    return std::tuple(Weight() - call.weight.magnitude(), name_of(call.caller),
                      name_of(call.callee));
  });
  EdgeThinner thinner;
  for (const CallEdge& edge : calls) {
    const bool is_light = share(edge.weight.magnitude(), whole) < limits.least_share / 2 ||
                          edges.size() >= 2 * limits.most_nodes;
    if (thinner.admits(edge, is_light)) edges.push_back(edge);
  }
}

}  // namespace flamekit
