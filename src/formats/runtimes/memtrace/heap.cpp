#include "formats/runtimes/memtrace/heap.h"

#include <algorithm>
#include <cmath>

#include "model/heap_metrics.h"

namespace flamekit::memtrace {
namespace {

constexpr Reason kUnknownObject{Severity::warning, "memtrace-unknown-object",
                                "an object is promoted or collected that is not live",
                                "the metrics of live memory may be too high"};

// Each domain writes a packet when its own is full, so events are sorted within this distance.
constexpr size_t kSortedEvents = size_t{1} << 17;

constexpr std::string_view kAreaNames[] = {"minor", "major", "external", "promoted"};

// Further places would show only the rounding of doubles.
Weight to_thousandths(double estimate) {
  return Weight::from_digits(std::llround(estimate * 1000), 3).value();
}

// Only external memory has no header.
double sampled_words(const HeapEvent& allocation) {
  const double header = allocation.area == Area::external ? 0 : 1;
  return std::max(static_cast<double>(allocation.words) + header, 1.0);
}

// An object stands for the inverse of its chance to be sampled at least once.
Weight objects_behind(const HeapEvent& allocation, double rate) {
  return to_thousandths(-1 / std::expm1(sampled_words(allocation) * std::log1p(-rate)));
}

}  // namespace

Heap::Heap(ReadContext& context, Sampling sampling)
    : context_(context),
      sampling_(sampling),
      sample_bytes_(to_thousandths(sampling.word_bytes / sampling.rate)),
      lifetimes_(context.profile.needs(), std::bind_front(&Heap::add_row, this)) {
  ProfileBuilder& profile = context.profile;
  std::vector<MetricId> metrics =
      heap_metrics(profile, {heap_measure::kAllocated, heap_measure::kLive, heap_measure::kPeak});
  for (size_t i = 0; i < metrics.size(); i += 2) profile.set_period(metrics[i], sample_bytes_);
  metrics.push_back(profile.metric(units::kSamples, units::kSamples));
  profile.set_sample_count(metrics.front(), metrics.back());
  profile.set_sample_count(metrics.back(), metrics.back());
  table_ = profile.table(metrics, RowKind::allocations);
}

void Heap::add(const HeapEvent& event) {
  waiting_.push_back(event);
  if (waiting_.size() == 2 * kSortedEvents) replay(kSortedEvents);
}

// Takes the earliest of the events that wait.
void Heap::replay(size_t count) {
  if (!std::ranges::is_sorted(waiting_, {}, &HeapEvent::time)) {
    std::ranges::stable_sort(waiting_, {}, &HeapEvent::time);
  }
  for (const HeapEvent& event : std::span(waiting_).first(count)) {
    const auto found = live_.find(event.object);
    const bool is_live = found != live_.end();
    if (event.kind == HeapEvent::Kind::allocation) {
      if (is_live) lifetimes_.free(found->second, kNoTime);  // its id is used again
      live_[event.object] = lifetimes_.allocate(event, event.samples, event.time);
    } else if (!is_live) {
      context_.diagnostics.report(kUnknownObject);
    } else if (event.kind == HeapEvent::Kind::promotion) {
      lifetimes_[found->second].area = Area::promoted;
    } else {
      lifetimes_.free(found->second, event.time);
      live_.erase(found);
    }
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<ptrdiff_t>(count));
}

void Heap::add_row(const HeapEvent& allocation, const Fate& fate) {
  ProfileBuilder& profile = context_.profile;
  const std::string_view area = kAreaNames[static_cast<size_t>(allocation.area)];
  TagSetId tags = profile.tag(kNoTags, {"heap", area});
  if (profile.needs().tags) {
    tags = profile.tag(tags, {"words", std::to_string(allocation.words), TagKind::integer});
  }

  const Weight bytes = sample_bytes_.times(allocation.samples).value_or(Weight::limit());
  const Weight objects = objects_behind(allocation, sampling_.rate);
  const auto if_live = [&](Weight weight) { return fate.is_live() ? weight : Weight(); };
  const auto if_in_peak = [&](Weight weight) { return fate.is_in_peak ? weight : Weight(); };
  const Weight weights[] = {bytes,
                            objects,
                            if_live(bytes),
                            if_live(objects),
                            if_in_peak(bytes),
                            if_in_peak(objects),
                            Weight(allocation.samples)};
  profile.add(table_, {allocation.stack, allocation.track, fate.birth, fate.death, tags}, weights);
}

void Heap::finish() {
  replay(waiting_.size());
  lifetimes_.finish();
}

}  // namespace flamekit::memtrace
