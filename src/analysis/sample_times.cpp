#include "analysis/sample_times.h"

#include <algorithm>
#include <numeric>

namespace flamekit {
namespace {

Nanoseconds commonest_gap(std::vector<Nanoseconds> gaps) {
  constexpr Nanoseconds kIfUnknown = 1'000'000;
  constexpr Nanoseconds kJitterDivisor = 10;  // gaps within a tenth count as the same
  std::ranges::sort(gaps);
  Nanoseconds best = kIfUnknown;
  size_t most = 0;
  for (size_t first = 0, end = 0; first < gaps.size(); ++first) {
    while (end < gaps.size() && gaps[end] - gaps[first] <= gaps[first] / kJitterDivisor) ++end;
    if (end - first > most) {
      most = end - first;
      best = gaps[(first + end - 1) / 2];
    }
  }
  return best;
}

// True if the samples last more than a quarter longer than the time that they cover.
bool overlap_much(const std::vector<TimedSample>& samples) {
  Int128 sum = 0;
  Int128 covered = 0;
  Int128 now = samples.front().time;
  for (const TimedSample& sample : samples) {
    const Int128 end = Int128{sample.time} + sample.duration;
    sum += sample.duration;
    covered += std::max<Int128>(end - std::max<Int128>(now, sample.time), 0);
    now = std::max(now, end);
  }
  return sum > covered + covered / 4;
}

}  // namespace

std::vector<uint32_t> rows_by_track_and_time(const SampleTable& table) {
  std::vector<uint32_t> rows(table.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::stable_sort(rows.begin(), rows.end(), [&](uint32_t a, uint32_t b) {
    return std::pair(table.tracks[a], table.times[a]) < std::pair(table.tracks[b], table.times[b]);
  });
  return rows;
}

Nanoseconds sampling_interval(const Profile& profile, const SampleTable& samples) {
  const std::vector<uint32_t> rows = rows_by_track_and_time(samples);
  std::vector<Nanoseconds> of_threads;
  std::vector<Nanoseconds> of_idle_task;  // whose gaps are mostly those between CPUs
  for (size_t i = 1; i < rows.size(); ++i) {
    const TrackId track = samples.tracks[rows[i]];
    Nanoseconds gap = 0;
    if (track == samples.tracks[rows[i - 1]] &&
        !__builtin_sub_overflow(samples.times[rows[i]], samples.times[rows[i - 1]], &gap) &&
        gap > 0) {
      (profile.tracks[track].tid == 0 ? of_idle_task : of_threads).push_back(gap);
    }
  }
  return commonest_gap(std::move(of_threads.empty() ? of_idle_task : of_threads));
}

std::vector<std::vector<TimedSample>> deal_out(std::vector<TimedSample> samples,
                                               bool may_be_parallel) {
  constexpr size_t kMostSeries = 1024;
  std::vector<std::vector<TimedSample>> series;
  if (samples.empty()) return series;
  if (!may_be_parallel || !overlap_much(samples)) {
    series.push_back(std::move(samples));
    return series;
  }
  // Each sample goes to the first series whose last one is at least half over.
  std::vector<Int128> ends;
  for (const TimedSample& sample : samples) {
    const auto is_busy = [&](size_t at) {
      return ends[at] - series[at].back().duration / 2 > sample.time;
    };
    size_t at = 0;
    while (at < std::min(series.size(), kMostSeries - 1) && is_busy(at)) ++at;
    if (at == series.size()) {
      series.emplace_back();
      ends.push_back(sample.time);
    }
    series[at].push_back(sample);
    ends[at] = std::max<Int128>(ends[at], sample.time) + sample.duration;
  }
  return series;
}

}  // namespace flamekit
