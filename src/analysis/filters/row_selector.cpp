#include "analysis/filters/row_selector.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/filters/code_kinds.h"
#include "analysis/roots.h"
#include "base/error.h"
#include "base/text.h"

namespace flamekit {
namespace {

// A number is an id, and must match whole: 12 is not thread 4120.
bool picks(std::span<const Pattern> patterns, const std::vector<std::string>& spellings) {
  return patterns.empty() || std::ranges::any_of(patterns, [&](const Pattern& pattern) {
           const bool is_number = consists_of(pattern.text(), is_digit);
           const auto ids = std::span(spellings).subspan(is_number ? 0 : 1);
           return std::ranges::count(ids, pattern.text()) > 0 ||
                  (!is_number && pattern.found_in(spellings.front()));
         });
}

std::vector<std::string> name_and_id(std::string_view name, int64_t id) {
  std::vector<std::string> spellings{std::string(name)};
  if (id != kUnknownTaskId) spellings.push_back(std::to_string(id));
  return spellings;
}

}  // namespace

std::vector<std::string> thread_spellings(const Profile& profile, TrackId track) {
  const Track& thread = profile.tracks[track];
  std::vector<std::string> spellings = name_and_id(profile.strings[thread.name], thread.tid);
  if (thread.pid != kUnknownTaskId) {
    spellings.push_back(fmt::format("{}/{}", thread.pid, spellings.size() > 1 ? spellings[1] : ""));
  }
  return spellings;
}

IdVector<TrackId, std::vector<std::string>> process_spellings(const Profile& profile) {
  const IdVector<TrackId, StringId> names = process_names(profile);
  IdVector<TrackId, std::vector<std::string>> spellings;
  for (const TrackId track : ids_of(profile.tracks)) {
    spellings.add(name_and_id(profile.strings[names[track]], profile.tracks[track].pid));
  }
  return spellings;
}

RowSelector::RowSelector(const Profile& profile, const Selection& selection)
    : profile_(profile), selection_(selection), keeps_stack_(profile.stacks.size(), 1) {
  if (selection.goes_by_lifetime() && !profile.details.has(Detail::lifetimes)) {
    throw UsageError(
        "--born, --freed and --lived need allocations with lifetimes, as memtrace "
        "records them, and this profile has none");
  }
  if (selection.goes_by_time() && (!profile.time_range || !profile.details.has(Detail::times))) {
    throw UsageError("--time needs samples with times, and this profile has only totals");
  }
  judge_stacks();
  if (!has_tracks(profile)) judge_roots();
  judge_tracks();
  judge_tags();
}

void RowSelector::judge_stacks() {
  const StackTable& stacks = profile_.stacks;
  const auto keep_where = [&](const FrameMarks& marks, uint8_t wanted) {
    const LargeIdVector<StackId, uint8_t> found = stacks_with(stacks, marks);
    for (const StackId stack : ids_of(stacks)) {
      if (found[stack] != wanted) keeps_stack_[stack] = 0;
    }
  };
  for (const Pattern& pattern : selection_.focus)
    keep_where(match_frames(profile_, {&pattern, 1}), 1);
  if (!selection_.ignore.empty()) keep_where(match_frames(profile_, selection_.ignore), 0);

  if (selection_.no_idle) {
    const FrameMarks waits = waiting_frames(profile_);
    for (const StackId stack : ids_of(stacks)) {
      if (stack != kEmptyStack && waits[stacks.frame(stack)] != 0) keeps_stack_[stack] = 0;
    }
  }
}

void RowSelector::judge_roots() {
  if (selection_.threads.empty() && selection_.processes.empty()) return;
  const StackTable& stacks = profile_.stacks;
  LargeIdVector<StackId, uint8_t> has_right_root(stacks.size());
  for (const StackId stack : ids_of(stacks)) {
    if (stack != kEmptyStack && stacks.parent(stack) == kEmptyStack) {
      const std::vector root{std::string(profile_.name_of(stacks.frame(stack)))};
      has_right_root[stack] =
          picks(selection_.threads, root) && picks(selection_.processes, root) ? 1 : 0;
    } else if (stack != kEmptyStack) {
      has_right_root[stack] = has_right_root[stacks.parent(stack)];
    }
    keeps_stack_[stack] &= has_right_root[stack];
  }
}

void RowSelector::judge_tracks() {
  const auto processes = process_spellings(profile_);
  const bool goes_by_roots = !has_tracks(profile_);
  for (const TrackId track : ids_of(profile_.tracks)) {
    const bool is_picked = picks(selection_.threads, thread_spellings(profile_, track)) &&
                           picks(selection_.processes, processes[track]);
    keeps_track_.add(is_picked || goes_by_roots ? 1 : 0);
  }
}

void RowSelector::judge_tags() {
  keeps_tags_ = IdVector<TagSetId, uint8_t>(profile_.tag_sets.size(), 1);
  for (const auto& [key, value] : selection_.labels) {
    IdVector<TagSetId, uint8_t> has_label(profile_.tag_sets.size());
    for (const TagSetId id : ids_of(profile_.tag_sets)) {
      const TagSet& set = profile_.tag_sets[id];
      const bool is_last =
          profile_.strings[set.name] == key && value.found_in(profile_.strings[set.value]);
      if (id != kNoTags) has_label[id] = is_last ? 1 : has_label[set.rest];
      keeps_tags_[id] &= has_label[id];
    }
  }
}

// What is never freed lives to the end of the profile.
bool RowSelector::keeps_lifetime(const SampleTable& table, size_t row) const {
  if (table.kind != RowKind::allocations) return false;
  const Nanoseconds birth = table.time_at(row);
  const bool was_freed = table.end_at(row) != kNoTime;
  const Nanoseconds death = was_freed ? table.end_at(row) : profile_.time_range->last;
  return (!selection_.born || selection_.born->holds(since_start(birth))) &&
         (!selection_.freed || (was_freed && selection_.freed->holds(since_start(death)))) &&
         (!selection_.lived || selection_.lived->holds(death - birth)) &&
         !(selection_.never_freed && was_freed);
}

bool RowSelector::keeps(const SampleTable& table, size_t row) const {
  if ((keeps_stack_[table.stacks[row]] & keeps_track_[table.tracks[row]] &
       keeps_tags_[table.tags_at(row)]) == 0) {
    return false;
  }
  if (!selection_.goes_by_time()) return true;
  const Nanoseconds time = table.time_at(row);
  if (time == kNoTime) return false;
  if (const auto& range = selection_.time; range && !range->holds(since_start(time))) {
    const bool reaches_in = table.kind == RowKind::spans && since_start(time) < range->start &&
                            since_start(table.ends[row]) > range->start;
    if (!reaches_in) return false;
  }
  return !selection_.goes_by_lifetime() || keeps_lifetime(table, row);
}

bool RowSelector::keeps(const CounterReading& reading) const {
  return keeps_track_[profile_.counters[reading.counter].track] != 0 &&
         (!selection_.time || selection_.time->holds(since_start(reading.time)));
}

}  // namespace flamekit
