// What each function costs: in itself, and with all that it calls.
#pragma once

#include "analysis/weighed_stacks.h"

namespace flamekit {

// One of the things that frames are grouped into: mostly a function, by its name.
enum class GroupId : uint32_t {};

// Each frame's group. A frame with `kNo` counts for nothing.
using FrameGroups = IdVector<FrameId, GroupId>;

struct SelfAndTotal {
  Cost self;
  Cost total;  // a group that is on a stack twice counts once
};

IdVector<GroupId, SelfAndTotal> costs_by_group(const WeighedStacks& stacks,
                                               const FrameGroups& groups, size_t group_count);

struct FunctionCost {
  std::string_view name;
  FrameId frame = kNo<FrameId>;  // one of its frames; none for what has no stack
  Cost self;
  Cost total;
};

// As in pprof, functions of one name are one function.
struct FunctionTable {
  FunctionTable(const Profile& profile, const WeighedStacks& stacks);

  FrameGroups groups;
  IdVector<GroupId, FunctionCost> functions;  // some may cost nothing
};

enum class FunctionOrder : uint8_t { self, total, name };

// Those that cost something. Only the first `most_rows` are in order: sorting a million names would
// take longer than reading them.
std::vector<GroupId> sorted_functions(const Profile& profile, const FunctionTable& table,
                                      FunctionOrder order, size_t most_rows = SIZE_MAX);

// Many scripts have a `<module>` or an `__init__`, and a row for all of them is in no one file.
IdVector<GroupId, std::string_view> modules_of(const Profile& profile, const FunctionTable& table);

}  // namespace flamekit
