#include "analysis/filters/near_misses.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/filters/frame_match.h"
#include "analysis/filters/row_selector.h"
#include "base/nearest.h"
#include "base/text.h"
#include "model/diagnostics.h"

namespace flamekit {
namespace {

using Names = std::vector<std::string_view>;

std::string describe(std::string_view option, std::string_view text, std::string_view noun,
                     Names names) {
  std::string letters = replace_all(text, ".*", "");
  std::erase_if(letters, [](char c) { return c == '^' || c == '$' || c == '\\'; });
  std::vector<std::string> nearest;
  for (const auto name : nearest_names(letters, std::move(names))) nearest.push_back(excerpt(name));
  return fmt::format(
      "{} '{}' matches no {}{}{}", option, text, noun,
      nearest.empty() ? ", as the profile has none" : "; the nearest: ", join(nearest, ", "));
}

class MissFinder {
 public:
  explicit MissFinder(const Profile& profile) : profile_(profile) {}

  std::vector<std::string> take() { return std::move(misses_); }

  void check_frames(std::string_view option, std::span<const Pattern> patterns, MatchIn where) {
    for (const Pattern& pattern : patterns) {
      if (std::ranges::count(match_frames(profile_, {&pattern, 1}, where), 1) > 0) continue;
      misses_.push_back(describe_miss(option, pattern, profile_));
    }
  }

  void check_tasks(std::string_view noun, std::span<const Pattern> patterns) {
    if (patterns.empty()) return;
    const std::vector<std::string> spellings = task_spellings(noun == "thread");
    for (const Pattern& pattern : patterns) {
      check(fmt::format("--{}", noun), pattern, noun, {spellings.begin(), spellings.end()});
    }
  }

  // Returns the label's values.
  Names check_key(std::string_view option, std::string_view key) {
    Names keys;
    Names values;
    for (const TagSet& set : profile_.tag_sets) {
      keys.push_back(profile_.strings[set.name]);
      if (keys.back() == key) values.push_back(profile_.strings[set.value]);
    }
    if (values.empty()) misses_.push_back(describe(option, key, "label", std::move(keys)));
    return values;
  }

  void check(std::string_view option, const Pattern& pattern, std::string_view noun, Names names) {
    if (std::ranges::any_of(names, [&](std::string_view name) { return pattern.found_in(name); }))
      return;
    misses_.push_back(describe(option, pattern.text(), noun, std::move(names)));
  }

 private:
  std::vector<std::string> task_spellings(bool of_threads) const {
    std::vector<std::string> all;
    const auto processes = process_spellings(profile_);
    for (const TrackId track : ids_of(profile_.tracks)) {
      std::ranges::copy(of_threads ? thread_spellings(profile_, track) : processes[track],
                        std::back_inserter(all));
    }
    if (has_tracks(profile_)) return all;
    for (const StackId stack : ids_of(profile_.stacks)) {
      if (stack == kEmptyStack || profile_.stacks.parent(stack) != kEmptyStack) continue;
      all.emplace_back(profile_.name_of(profile_.stacks.frame(stack)));
    }
    return all;
  }

  const Profile& profile_;
  std::vector<std::string> misses_;
};

}  // namespace

std::string describe_miss(std::string_view option, const Pattern& pattern, const Profile& profile) {
  Names names;
  for (const Function& function : profile.functions)
    names.push_back(profile.strings[function.name]);
  return describe(option, pattern.text(), "function", std::move(names));
}

std::string describe_key_miss(std::string_view option, std::string_view key,
                              const Profile& profile) {
  MissFinder finder(profile);
  finder.check_key(option, key);
  return join(finder.take(), "");
}

std::vector<std::string> describe_misses(const Profile& profile, const Filters& filters) {
  constexpr MatchIn kAnywhere = MatchIn::name_file_or_module;
  const auto& [select, edit] = filters;
  MissFinder finder(profile);
  finder.check_frames("--focus", select.focus, kAnywhere);
  finder.check_frames("--ignore", select.ignore, kAnywhere);
  finder.check_frames("--hide", edit.hide, kAnywhere);
  finder.check_frames("--show-from", edit.show_from, kAnywhere);
  finder.check_frames("--prune-from", edit.prune_from, MatchIn::name);
  finder.check_tasks("thread", select.threads);
  finder.check_tasks("process", select.processes);
  for (const auto& [key, value] : select.labels) {
    Names values = finder.check_key("--label", key);
    if (!values.empty()) finder.check("--label", value, "value of " + key, std::move(values));
  }
  if (!edit.root_label.empty()) finder.check_key("--root-label", edit.root_label);
  return finder.take();
}

}  // namespace flamekit
