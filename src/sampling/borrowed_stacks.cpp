#include "sampling/borrowed_stacks.h"

#include <algorithm>

#include "model/stack_mapper.h"

namespace flamekit::sampling {
namespace {

// A runtime's file may give any time, and a signed difference could overflow.
uint64_t time_between(Nanoseconds one, Nanoseconds other) {
  return static_cast<uint64_t>(std::max(one, other)) - static_cast<uint64_t>(std::min(one, other));
}

}  // namespace

void BorrowedStacks::add(TaskIds thread, Moment moment) {
  if (moment.stack == kEmptyStack || moment.time == kNoTime) return;
  Moments& moments = threads_[{thread.pid, thread.tid}];
  moments.insert(std::ranges::upper_bound(moments, moment.time, {}, &Moment::time), moment);
}

void BorrowedStacks::add(TaskIds thread, Nanoseconds time, std::span<const FrameId> leaf_first) {
  StackId stack = kEmptyStack;
  for (auto next = leaf_first.rbegin(); next != leaf_first.rend(); ++next) {
    stack = stacks_.intern(stack, *next);
  }
  add(thread, {time, stack});
}

void BorrowedStacks::add(int32_t pid, const Profile& profile, Nanoseconds to_monotonic) {
  const auto push = [&](StackId parent, FrameId frame) {
    const FrameInfo info = describe(profile, frame);
    const SourceFrame source{profile.symbol_of(frame), info.file, info.first_line, info.line};
    return stacks_.intern(parent,
                          named_code_.locate(info.module, source, info.kind, info.symbol_kind));
  };
  StackMapper mapper(profile.stacks);
  for (const SampleTable& table : profile.tables) {
    if (table.kind != RowKind::samples) continue;
    for (size_t row = 0; row < table.size(); ++row) {
      Nanoseconds time = table.time_at(row);
      if (time == kNoTime || __builtin_add_overflow(time, to_monotonic, &time)) continue;
      const auto tid = static_cast<int32_t>(profile.tracks[table.tracks[row]].tid);
      add({pid, tid}, {time, mapper.map(table.stacks[row], push)});
    }
  }
}

const BorrowedStacks::Moment& BorrowedStacks::nearest(const Moments& moments, Nanoseconds time) {
  const auto after = std::ranges::lower_bound(moments, time, {}, &Moment::time);
  if (after == moments.begin()) return *after;
  const Moment& before = *std::prev(after);
  const bool takes_earlier =
      after == moments.end() || time_between(before.time, time) <= time_between(time, after->time);
  return takes_earlier ? before : *after;
}

bool BorrowedStacks::is_managed(FrameId location, const Terms& terms) {
  const FrameInfo place = locations_.describe(location);
  return place.kind == FrameKind::jit || !locations_.is_mapped(location) ||
         (terms.is_managed_module && terms.is_managed_module(place.module));
}

bool BorrowedStacks::complete(TaskIds thread, Nanoseconds time, std::vector<FrameId>& leaf_first) {
  const auto moments = threads_.find({thread.pid, thread.tid});
  if (moments == threads_.end() || time == kNoTime) return false;
  const Terms& terms = terms_[thread.pid];
  const Moment& moment = nearest(moments->second, time);
  if (time_between(moment.time, time) > static_cast<uint64_t>(terms.reach)) return false;
  const auto managed = std::ranges::find_if(
      leaf_first, [&](FrameId location) { return is_managed(location, terms); });
  if (managed == leaf_first.end()) return false;

  leaf_first.erase(managed, leaf_first.end());
  for (StackId stack = moment.stack; stack != kEmptyStack; stack = stacks_.parent(stack)) {
    leaf_first.push_back(stacks_.frame(stack));
  }
  return true;
}

}  // namespace flamekit::sampling
