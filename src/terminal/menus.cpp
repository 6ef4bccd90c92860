#include "terminal/menus.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/filters/row_selector.h"
#include "analysis/roots.h"
#include "io/shell_words.h"
#include "render/captions.h"
#include "render/notes.h"
#include "terminal/actions.h"
#include "terminal/views/view.h"

namespace flamekit::terminal {
namespace {

using KeyHelp = std::pair<const char*, const char*>;

constexpr KeyHelp kKeyHelp[] = {
    {"1 2 … Tab", "Go to a view; 3, 4 and 5 are about the chosen function"},
    {"Arrows hjkl", "Walk the graph or the table; also PgUp, PgDn, g and G"},
    {"Enter", "Zoom to the frame, open the row, or follow the jump"},
    {"Backspace", "Zoom out, or go back"},
    {"w s  a d", "Zoom in and out; pan to the frame beside"},
    {"/", "Search; in the line, Alt+R takes a pattern"},
    {"n N", "The next and the previous match, or else hot line"},
    {"f i H", "Focus on the function, ignore it, or hide its frames"},
    {"< >", "Start or end the stacks at it"},
    {"c r", "Collapse recursion; reverse the stacks"},
    {"o b", "Change the order; change the roots"},
    {"F t m Q", "Open Filter, Threads, Metric or Quality"},
    {"u Alt+←", "Undo"},
    {"Esc", "Clear the search, then the zoom"},
    {"Mouse", "Click to choose, again to open, and right for filters"},
    {"q", "Leave, and print the command for this view"}};

constexpr KeyHelp kLiveKeyHelp[] = {{"Space", "Pause the screen; the recording goes on"},
                                    {"W", "Show the last seconds, or the whole run"},
                                    {"6", "Show what the command has printed"}};

bool has_filter(const Workspace& workspace, const GivenArgument& filter) {
  return std::ranges::count(workspace.state().filters, filter) > 0;
}

bool is_thread_filter(const GivenArgument& filter) { return filter.option == "--thread"; }

// Those that the same filter picks are one, such as a thread before and after it was renamed.
std::vector<std::pair<Weight, TrackId>> threads_by_weight(const Profile& profile, MetricId metric) {
  IdVector<TrackId, Weight> weights(profile.tracks.size());
  for (const SampleTable& table : profile.tables) {
    const LargeVector<Weight>* column = table.column(metric);
    for (size_t row = 0; column != nullptr && row < table.size(); ++row)
      weights[table.tracks[row]] += (*column)[row];
  }
  std::vector<std::pair<Weight, TrackId>> threads;
  HashMap<std::string, size_t> places;
  for (const TrackId track : ids_of(profile.tracks)) {
    if (!profile.tracks[track].is_known() || weights[track].is_zero()) continue;
    const auto [place, is_new] =
        places.try_emplace(thread_filter_for(profile, track), threads.size());
    if (is_new) threads.emplace_back();
    threads[place->second] = {threads[place->second].first + weights[track], track};
  }
  std::ranges::stable_sort(threads, std::greater(), [](const auto& each) { return each.first; });
  return threads;
}

// As on the command line: `--focus '^parse$'`.
std::string spell_filter(const GivenArgument& filter) {
  std::vector<std::string> words;
  filter.append_to(words);
  return for_shell(std::move(words));
}

}  // namespace

Menu filter_menu(Workspace& workspace, std::function<void(Prompt)> ask) {
  return {"Filter", [&workspace, ask = std::move(ask)](int /*width*/) {
            std::vector<MenuItem> items;
            const auto toggler = [&workspace](const GivenArgument& filter) {
              return [&workspace, filter] { toggle_filter(workspace, filter); };
            };
            for (const GivenArgument& filter : workspace.state().filters)
              items.push_back({spell_filter(filter), "Remove it", toggler(filter), {}, true});
            for (const OptionInfo& info : workspace.vocabulary().options) {
              const std::string& option = info.names.back();
              const auto add = [&workspace, option](const std::string& value) {
                workspace.change([&](State& next) { next.filters.push_back({option, value}); });
              };
              const Prompt prompt{fmt::format("{} {}: ", option, info.value_name), add};
              if (!info.value_name.empty()) {
                items.push_back({option, info.help, [ask, prompt] { ask(prompt); }});
              } else if (!has_filter(workspace, {option})) {
                items.push_back({option, info.help, toggler({option})});
              }
            }
            return items;
          }};
}

Menu thread_menu(Workspace& workspace) {
  return {"Threads", [&workspace](int /*width*/) -> std::vector<MenuItem> {
            const Profile& profile = *workspace.subject().profile;
            if (!has_tracks(profile)) return {{"This profile does not tell threads apart."}};
            const auto picker = [&workspace](const std::vector<GivenArgument>& filters) {
              return [&workspace, filters] {
                workspace.change([&](State& next) {
                  std::erase_if(next.filters, is_thread_filter);
                  next.filters.insert(next.filters.end(), filters.begin(), filters.end());
                });
              };
            };
            std::vector<MenuItem> items{
                {.label = "All threads",
                 .choose = picker({}),
                 .is_on = std::ranges::none_of(workspace.state().filters, is_thread_filter)}};
            const MetricId metric = workspace.figures().metric();
            const Weight whole = magnitude_of(profile, metric);
            const RootNamer name_of = root_namer(profile, RootBy::thread);
            for (const auto& [weight, track] : threads_by_weight(profile, metric)) {
              const GivenArgument filter{"--thread", thread_filter_for(profile, track)};
              items.push_back({name_of(track).value_or(""),
                               describe_part(weight, whole, workspace.figures().unit()),
                               picker({filter}),
                               [&workspace, filter] { toggle_filter(workspace, filter); },
                               has_filter(workspace, filter)});
            }
            return items;
          }};
}

Menu metric_menu(Workspace& workspace) {
  return {"Metric", [&workspace](int /*width*/) {
            const Figures& figures = workspace.figures();
            const Profile& profile = figures.profile();
            const auto picker = [&workspace](const std::string& name) {
              return [&workspace, name] {
                workspace.change([&](State& next) { next.metric = name; });
              };
            };
            std::vector<MenuItem> items;
            const bool is_difference = profile.metrics[profile.default_metric].baseline.has_value();
            if (is_difference)
              items.push_back({"The change", "", picker(""), {}, figures.baseline().has_value()});
            for (const MetricId id : listed_metrics(profile)) {
              const Metric& metric = profile.metrics[id];
              const bool is_default = id == profile.default_metric && !is_difference;
              items.push_back({metric.name,
                               format_quantity(profile.total(id), metric.unit),
                               picker(is_default ? "" : metric.name),
                               {},
                               id == figures.metric() && !figures.baseline()});
            }
            return items;
          }};
}

Menu action_menu(Workspace& workspace) {
  return {"Filter", [&workspace](int /*width*/) {
            std::vector<MenuItem> items;
            for (Action& action : actions_at_cursor(workspace))
              items.push_back({.label = action.label, .choose = action.run, .key = action.key});
            return items;
          }};
}

Menu quality_menu(const Workspace& workspace) {
  return {"Quality", [&workspace](int width) {
            std::vector<MenuItem> items;
            const auto add = [&](std::string_view text) {
              for (std::string& line : wrap(text, width)) items.push_back({std::move(line)});
            };
            for (const std::string& remark : workspace.subject().remarks) add(remark);
            for (const WordedNote& note : worded_notes(workspace.subject().notes)) {
              if (!items.empty()) items.emplace_back();
              add(note.message);
              if (!note.cure.empty()) add("What to do: " + note.cure);
            }
            if (items.empty()) add("Nothing was skipped in reading this profile.");
            return items;
          }};
}

Menu help_menu(bool is_live) {
  return {"Keys", [is_live](int /*width*/) {
            std::vector<MenuItem> items;
            for (const auto& [keys, effect] : kKeyHelp) items.push_back({keys, effect});
            if (!is_live) return items;
            items.back().detail = "Stop recording, save it, and leave";
            for (const auto& [keys, effect] : kLiveKeyHelp) items.push_back({keys, effect});
            return items;
          }};
}

}  // namespace flamekit::terminal
