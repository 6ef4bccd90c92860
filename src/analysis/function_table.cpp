#include "analysis/function_table.h"

#include <algorithm>

#include "analysis/call_tree.h"
#include "base/module_kind.h"

namespace flamekit {

IdVector<GroupId, SelfAndTotal> costs_by_group(const WeighedStacks& stacks,
                                               const FrameGroups& groups, size_t group_count) {
  IdVector<GroupId, SelfAndTotal> costs(group_count);
  OutermostTotals totals;
  stacks.walk(
      [&](FrameId frame, const Cost& sum, const Cost& self) {
        if (groups[frame] == kNo<GroupId>) return;
        totals.enter(index_of(groups[frame]), sum);
        if (!self.is_zero()) costs[groups[frame]].self += self;
      },
      [&](FrameId frame, const Cost& sum) {
        if (groups[frame] != kNo<GroupId>) totals.leave(index_of(groups[frame]), sum);
      });
  for (const GroupId group : ids_of(costs)) costs[group].total = totals[index_of(group)];
  return costs;
}

FunctionTable::FunctionTable(const Profile& profile, const WeighedStacks& stacks) {
  IdVector<StringId, GroupId> by_name(profile.strings.size(), kNo<GroupId>);
  for (const FrameId frame : ids_of(profile.frames)) {
    const StringId name = profile.functions[profile.frames[frame].function].name;
    if (by_name[name] == kNo<GroupId>)
      by_name[name] = functions.add({profile.strings[name], frame});
    groups.add(by_name[name]);
  }
  const IdVector<GroupId, SelfAndTotal> costs = costs_by_group(stacks, groups, functions.size());
  for (const GroupId group : ids_of(costs)) {
    functions[group].self = costs[group].self;
    functions[group].total = costs[group].total;
  }
  functions.add({kNoStackName, kNo<FrameId>, stacks.without_stack(), stacks.without_stack()});
}

std::vector<GroupId> sorted_functions(const Profile& profile, const FunctionTable& table,
                                      FunctionOrder order, size_t most_rows) {
  std::vector<GroupId> ids;
  for (const GroupId id : ids_of(table.functions)) {
    const FunctionCost& function = table.functions[id];
    const bool is_thread =
        function.frame != kNo<FrameId> && profile.frames[function.frame].kind == FrameKind::group;
    if (!function.self.weight.is_zero() || (!is_thread && !function.total.weight.is_zero()))
      ids.push_back(id);
  }
  const auto key_of = [&](GroupId id) {
    const FunctionCost& function = table.functions[id];
    const Weight self = Weight() - function.self.weight.magnitude();
    const Weight total = Weight() - function.total.weight.magnitude();
    if (order == FunctionOrder::name) return std::tuple(Weight(), Weight(), function.name);
    return order == FunctionOrder::self ? std::tuple(self, total, function.name)
                                        : std::tuple(total, self, function.name);
  };
  const auto end = ids.begin() + static_cast<ptrdiff_t>(std::min(ids.size(), most_rows));
  std::ranges::nth_element(ids, end, {}, key_of);
  std::ranges::sort(ids.begin(), end, {}, key_of);
  return ids;
}

IdVector<GroupId, std::string_view> modules_of(const Profile& profile, const FunctionTable& table) {
  IdVector<GroupId, std::string_view> modules;
  for (const FunctionCost& function : table.functions)
    modules.add(function.frame != kNo<FrameId> ? profile.module_of(function.frame) : "");
  for (const FrameId frame : ids_of(profile.frames)) {
    std::string_view& module = modules[table.groups[frame]];
    if (module != profile.module_of(frame) && is_script_file(module)) module = "[several files]";
  }
  return modules;
}

}  // namespace flamekit
