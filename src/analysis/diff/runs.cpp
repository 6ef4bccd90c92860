#include "analysis/diff/runs.h"

#include "names/stable.h"

namespace flamekit {
namespace {

// The spellings that have one stable name.
struct Family {
  size_t spellings = 0;
  bool is_alike_on_both_sides = true;
};

}  // namespace

MatchedFunctions::MatchedFunctions(const std::vector<Run>& runs) {
  constexpr uint8_t kBefore = 1;
  constexpr uint8_t kAfter = 2;
  StringTable spellings;
  IdVector<StringId, uint8_t> sides(1);
  std::vector<IdVector<FunctionId, StringId>> spelled(runs.size());
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const Function& function : runs[run].profile.functions) {
      const StringId spelling = spellings.intern(runs[run].profile.strings[function.name]);
      if (index_of(spelling) == sides.size()) sides.add(0);
      sides[spelling] |= runs[run].is_after ? kAfter : kBefore;
      spelled[run].add(spelling);
    }
  }

  StringTable stable_names;
  IdVector<StringId, StringId> family_of;
  IdVector<StringId, Family> families(spellings.size() + 1);
  for (const StringId spelling : ids_of(sides)) {
    family_of.add(stable_names.intern(stable_name(spellings[spelling])));
    Family& family = families[family_of[spelling]];
    ++family.spellings;
    family.is_alike_on_both_sides &= sides[spelling] == (kBefore | kAfter);
  }
  IdVector<StringId, GroupId> functions;
  for (const StringId spelling : ids_of(sides)) {
    const Family& family = families[family_of[spelling]];
    const bool stays =
        family.spellings == 1 || family.is_alike_on_both_sides || runs.front().length;
    functions.add(function_named(stays ? spellings[spelling] : stable_names[family_of[spelling]]));
  }

  for (size_t run = 0; run < runs.size(); ++run) {
    FrameGroups& frames = groups.emplace_back();
    for (const Frame& frame : runs[run].profile.frames)
      frames.add(functions[spelled[run][frame.function]]);
  }
}

GroupId MatchedFunctions::function_named(std::string_view name) {
  return id_at<GroupId>(index_of(names.intern(name)));
}

}  // namespace flamekit
