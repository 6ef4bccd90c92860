#include "analysis/filters/thread_pools.h"

#include <map>
#include <set>

#include "analysis/filters/row_selector.h"
#include "base/text.h"

namespace flamekit {
namespace {

std::string without_numbers(std::string_view name) {
  std::string pool;
  for (size_t i = 0; i < name.size(); ++i) {
    if (!is_digit(name[i])) pool += name[i];
    if (is_digit(name[i]) && (i == 0 || !is_digit(name[i - 1]))) pool += '*';
  }
  return pool;
}

}  // namespace

HashMap<StringId, std::string> pool_names(const Profile& profile) {
  std::map<std::string, std::set<StringId>> pools;
  const auto add = [&](StringId name) {
    pools[without_numbers(profile.strings[name])].insert(name);
  };
  for (const Track& track : profile.tracks) add(track.name);
  const bool roots_are_threads = !has_tracks(profile);
  for (const StackId stack : ids_of(profile.stacks)) {
    if (stack == kEmptyStack || profile.stacks.parent(stack) != kEmptyStack) continue;
    const Frame& root = profile.frames[profile.stacks.frame(stack)];
    if (roots_are_threads || root.kind == FrameKind::group)
      add(profile.functions[root.function].name);
  }

  HashMap<StringId, std::string> names;
  for (const auto& [pool, members] : pools) {
    for (const StringId member : members) {
      if (members.size() > 1) names.emplace(member, pool);
    }
  }
  return names;
}

}  // namespace flamekit
