#include "sampling/dates.h"

#include <algorithm>
#include <chrono>

namespace flamekit::sampling {
namespace {

template <class Clock>
int64_t nanoseconds_now() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

// Zero if `to` comes first. The bound keeps the times of a damaged file from overflowing a date.
int64_t time_between(uint64_t from, uint64_t to) {
  return static_cast<int64_t>(std::min(to - std::min(from, to), uint64_t{1} << 56));
}

}  // namespace

DateRange date_on_monotonic_clock(uint64_t time) {
  const auto now = static_cast<uint64_t>(nanoseconds_now<std::chrono::steady_clock>());
  const Date date = nanoseconds_now<std::chrono::system_clock>() - time_between(time, now);
  return {date, date};
}

std::optional<DateRange> RecordingDates::date_of(uint64_t time, uint64_t first_record) const {
  // Far more than perf takes to finish its file. It matters if the first record was long in coming,
  // or the file is a copy over an older one.
  constexpr int64_t kMostDoubt = 5'000'000'000;
  if (!file || !file->created || last_sample == 0 || time == 0) return std::nullopt;
  const Date latest = file->modified - time_between(time, last_sample);
  const Date earliest = *file->created + time_between(first_record, time);
  return DateRange{std::clamp(earliest, latest - kMostDoubt, latest), latest};
}

}  // namespace flamekit::sampling
