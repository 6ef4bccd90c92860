#include "terminal/actions.h"

#include <algorithm>

#include "analysis/filters/row_selector.h"
#include "analysis/roots.h"
#include "base/text.h"

namespace flamekit::terminal {
namespace {

// Filters see frames as they were recorded, and not as `--granularity` shows them.
std::string recorded_pattern(Workspace& workspace, const std::string& name) {
  const std::optional<Granularity> granularity =
      workspace.vocabulary().parse(workspace.state().filters).edit.granularity;
  if (granularity == Granularity::module) return "(^|/)" + Pattern::quote(name) + "$";
  const bool has_place = granularity == Granularity::line && name.ends_with(')');
  return exactly(has_place ? name.substr(0, name.rfind(" (")) : name);
}

GivenArgument filter_for_root(const Profile& profile, RootBy by, const std::string& root) {
  const RootNamer name_of = root_namer(profile, by);
  for (const TrackId track : ids_of(profile.tracks)) {
    if (name_of(track) != root) continue;
    const int64_t pid = profile.tracks[track].pid;
    if (by == RootBy::thread) return {"--thread", thread_filter_for(profile, track)};
    if (by == RootBy::process && pid != kUnknownTaskId) return {"--process", std::to_string(pid)};
  }
  return {"--thread", exactly(root)};
}

void keep_threads_of_root(Workspace& workspace, const std::string& root) {
  const Profile& profile = workspace.figures().profile();
  const GivenArgument filter =
      filter_for_root(profile, workspace.state().root.value_or(profile.default_root), root);
  workspace.change([&](State& next) {
    std::erase_if(next.filters, [&](const auto& old) { return old.option == filter.option; });
    next.filters.push_back(filter);
  });
}

}  // namespace

std::string exactly(std::string_view text) { return "^" + Pattern::quote(text) + "$"; }

std::string thread_filter_for(const Profile& profile, TrackId track) {
  const std::vector<std::string> spellings = thread_spellings(profile, track);
  return spellings.size() > 1 ? spellings.back() : exactly(spellings.front());
}

void toggle_filter(Workspace& workspace, const GivenArgument& filter) {
  workspace.change([&](State& next) {
    if (std::erase(next.filters, filter) == 0) next.filters.push_back(filter);
  });
}

std::vector<Action> actions_at_cursor(Workspace& workspace) {
  const State& state = workspace.state();
  std::vector<Action> actions;
  if (!state.function.empty() && state.function != kNoStackName) {
    const auto adder = [&workspace, name = state.function](const char* option) {
      return [&workspace, name, option] {
        const GivenArgument filter{option, recorded_pattern(workspace, name)};
        if (std::ranges::count(workspace.state().filters, filter) == 0)
          toggle_filter(workspace, filter);
      };
    };
    actions = {{'f', "Focus on it", adder("--focus")},
               {'i', "Ignore its stacks", adder("--ignore")},
               {'H', "Hide its frames", adder("--hide")},
               {'<', "Start the stacks at it", adder("--show-from")},
               {'>', "End the stacks at it", adder("--prune-from")}};
  } else if (state.view == ViewKind::flames && state.function.empty() && !state.cursor.empty()) {
    actions = {{'f', "Only these threads", [&workspace, root = state.cursor.back().name] {
                  keep_threads_of_root(workspace, root);
                }}};
  }
  actions.push_back({'c', "Collapse recursion, or expand it",
                     [&workspace] { toggle_filter(workspace, {"--collapse-recursion"}); }});
  return actions;
}

std::string function_to_show(Workspace& workspace) {
  if (!workspace.state().function.empty()) return workspace.state().function;
  Figures& figures = workspace.figures();
  const std::vector<GroupId> ids =
      sorted_functions(figures.profile(), figures.functions(), FunctionOrder::self, 1);
  return ids.empty() ? "" : std::string(figures.functions().functions[ids.front()].name);
}

}  // namespace flamekit::terminal
