#include "formats/runtimes/v8/sampled_time.h"

#include <algorithm>

namespace flamekit::v8 {
namespace {

Weight mean_interval(const std::vector<TimedStack>& sorted) {
  constexpr Weight kLeastInterval(1000);  // keeps a lone sample in sight
  if (sorted.size() < 2) return kLeastInterval;
  const Int128 extent = Int128{sorted.back().time} - sorted.front().time;
  return Weight::from_digits(extent / (std::ssize(sorted) - 1), 0).value_or(kLeastInterval);
}

}  // namespace

MetricId sample_count_metric(ProfileBuilder& profile) {
  return profile.metric(units::kSamples, units::kSamples);
}

void add_sampled_time(ProfileBuilder& profile, TrackId track, std::vector<TimedStack> samples,
                      Nanoseconds end, const std::string& prefix) {
  if (samples.empty()) return;
  const MetricId time = profile.metric(prefix + "sampled-time", units::kNanoseconds);
  const MetricId count = prefix.empty() ? sample_count_metric(profile)
                                        : profile.metric(prefix + "samples", units::kSamples);
  profile.set_sample_count(time, count);
  profile.set_default_metric(time);
  const TableId table = profile.table({time, count});

  if (!std::ranges::is_sorted(samples, {}, &TimedStack::time)) {
    std::ranges::stable_sort(samples, {}, &TimedStack::time);
  }
  const Nanoseconds last = samples.back().time;
  const Weight finish = end > last ? Weight(end) : Weight(last) + mean_interval(samples);
  for (size_t i = 0; i < samples.size(); ++i) {
    const Weight next = i + 1 < samples.size() ? Weight(samples[i + 1].time) : finish;
    const auto [start, stack, duration] = samples[i];
    const Weight weights[] = {duration != kNoTime ? Weight(duration) : next - Weight(start),
                              Weight(1)};
    profile.add(table, {stack, track, start}, weights);
  }
}

}  // namespace flamekit::v8
