#include "formats/heaps/heaptrack/heap.h"

#include <algorithm>

#include "model/heap_metrics.h"

namespace flamekit::heaptrack {

Heap::Heap(ReadContext& context)
    : context_(context),
      keeps_objects_(context.profile.needs().timeline),
      lifetimes_(context.profile.needs(), std::bind_front(&Heap::add_object, this)) {
  ProfileBuilder& profile = context.profile;
  const std::vector<MetricId> metrics = heap_metrics(
      profile, {heap_measure::kAllocated, heap_measure::kLive, heap_measure::kPeak, "temporary"});
  table_ = profile.table(metrics, RowKind::allocations);
  profile.set_default_metric(heap_bytes(profile, heap_measure::kPeak));
  profile.note({Detail::times, Detail::tags});
}

void Heap::allocate_object(KindId id) {
  Kind& kind = kinds_[id];
  kind.youngest =
      lifetimes_.allocate({id, kind.youngest}, static_cast<uint64_t>(kind.bytes), events_++);
}

void Heap::free_object(Kind& kind, bool is_temporary) {
  Object& object = lifetimes_[kind.youngest];
  object.is_temporary = is_temporary;
  lifetimes_.free(std::exchange(kind.youngest, object.elder), events_++);
}

void Heap::add_object(const Object& object, const Fate& fate) {
  const Counts counts{.allocated = 1,
                      .live = fate.is_live() ? 1 : 0,
                      .peak = fate.is_in_peak ? 1 : 0,
                      .temporary = object.is_temporary ? 1 : 0};
  add_row(kinds_[object.kind], counts, time_of(fate.birth),
          fate.is_live() ? kNoTime : time_of(fate.death));
}

Nanoseconds Heap::time_of(int64_t event) const {
  const auto after = std::ranges::upper_bound(ticks_, event, {}, &Tick::events);
  const Tick& before = after[-1];
  const Int128 scaled = Int128{after->time - before.time} * (event - before.events);
  return before.time + static_cast<Nanoseconds>(scaled / (after->events - before.events));
}

void Heap::add_row(const Kind& kind, const Counts& counts, Nanoseconds birth, Nanoseconds death) {
  TagSetId tags = kNoTags;
  if (context_.tags.are_needed()) {
    tags = context_.tags.tag(
        kNoTags, {"bytes", std::to_string(kind.bytes), TagKind::integer, units::kBytes});
  }
  std::array<Weight, 8> weights;
  size_t column = 0;
  for (const int64_t count : {counts.allocated, counts.live, counts.peak, counts.temporary}) {
    weights[column++] = Weight(kind.bytes).times(count).value_or(Weight::limit());
    weights[column++] = Weight(count);
  }
  context_.profile.add(table_, {kind.stack, track_, birth, death, tags}, weights);
}

void Heap::finish(TrackId track) {
  track_ = track;
  // The last events happened within the clock's last millisecond.
  set_clock(now() + 1'000'000);
  context_.profile.cover_time(0);
  context_.profile.cover_time(now());
  if (keeps_objects_) return lifetimes_.finish();
  for (const KindId id : ids_of(kinds_)) {
    const Kind& kind = about_to_change(id);
    if (kind.counts.allocated > 0) add_row(kind, kind.counts, kNoTime, kNoTime);
  }
}

}  // namespace flamekit::heaptrack
