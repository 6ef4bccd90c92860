#include "analysis/time_buckets.h"

#include <algorithm>

#include "analysis/span_tree.h"

namespace flamekit {
namespace {

size_t count_rows(const Profile& profile) {
  size_t rows = profile.readings.size();
  for (const SampleTable& table : profile.tables) rows += table.size();
  return rows;
}

size_t count_rows(const TableStream& rows) {
  size_t count = 0;
  rows([&](const SampleTable& table) { count += table.size(); });
  return count;
}

// Tries ever wider buckets, until `rows_left_at` says that few enough rows are left.
Nanoseconds widen_buckets(TimeRange range, size_t most_rows,
                          const std::function<size_t(Nanoseconds width)>& rows_left_at) {
  const Int128 duration = Int128{range.last} - range.first;
  Nanoseconds width = 1;
  while (duration / width > most_rows) width *= 10;
  // Past a hundred buckets, it is the distinct stacks that make the rows.
  while (rows_left_at(width) > most_rows && duration / width >= 1000) width *= 10;
  return width;
}

class Bucketer {
 public:
  Bucketer(Nanoseconds origin, Nanoseconds width) : origin_(origin), width_(width) {}

  // Rows only move toward the front, so the table is its own result.
  void merge_rows(SampleTable& table) const {
    const auto key_at = [&](size_t row) {
      return std::tuple(table.stacks[row], table.tracks[row], table.time_at(row),
                        table.end_at(row));
    };
    for (auto* times : {&table.times, &table.ends}) {
      for (Nanoseconds& time : *times) time = floor(time);
    }
    IdIndex<RowId> rows;
    size_t kept = 0;
    for (size_t row = 0; row < table.size(); ++row) {
      const auto is_alike = [&](RowId other) { return key_at(index_of(other)) == key_at(row); };
      const size_t target = index_of(
          rows.find_or_add(Hash()(key_at(row)), is_alike, [&] { return id_at<RowId>(kept); }));
      if (target == kept) {
        for_each_column(table, [&](auto& column) { column[kept] = column[row]; });
        ++kept;
      } else {
        for (LargeVector<Weight>& weights : table.weights) weights[target] += weights[row];
      }
    }
    for_each_column(table, [&](auto& column) { column.resize(kept); });
  }

  // Of a counter's readings in one bucket, the last stays.
  void thin_readings(LargeVector<CounterReading>& readings) const {
    for (CounterReading& reading : readings) reading.time = floor(reading.time);
    const auto place = [](const CounterReading& reading) {
      return std::pair(reading.counter, reading.time);
    };
    std::ranges::reverse(readings);
    std::ranges::stable_sort(readings, {}, place);
    const auto share_place = [&](const auto& a, const auto& b) { return place(a) == place(b); };
    readings.erase(std::unique(readings.begin(), readings.end(), share_place), readings.end());
  }

 private:
  enum class RowId : uint32_t {};

  template <class Action>
  static void for_each_column(SampleTable& table, Action act) {
    act(table.stacks);
    act(table.tracks);
    if (!table.times.empty()) act(table.times);
    if (!table.ends.empty()) act(table.ends);
    for (LargeVector<Weight>& weights : table.weights) act(weights);
  }

  Nanoseconds floor(Nanoseconds time) const {
    return time == kNoTime ? time
                           : static_cast<Nanoseconds>(time - (Int128{time} - origin_) % width_);
  }

  Nanoseconds origin_;
  Nanoseconds width_;
};

void drop_labels_and_flows(Profile& profile) {
  for (SampleTable& table : profile.tables) table.tags = {};
  profile.flows = {};
  profile.details = profile.details - Details{Detail::tags, Detail::flows};
}

}  // namespace

Nanoseconds bucket_times(Profile& profile, size_t most_rows) {
  if (!profile.time_range || count_rows(profile) <= most_rows) return 0;
  slice_spans(profile);
  drop_labels_and_flows(profile);
  return widen_buckets(*profile.time_range, most_rows, [&](Nanoseconds width) {
    const Bucketer bucketer(profile.time_range->first, width);
    for (SampleTable& table : profile.tables) bucketer.merge_rows(table);
    bucketer.thin_readings(profile.readings);
    return count_rows(profile);
  });
}

Nanoseconds bucket_times(Profile& profile, TableStream& rows, size_t most_rows) {
  if (!profile.time_range || count_rows(rows) <= most_rows) return 0;
  drop_labels_and_flows(profile);
  const TimeRange range = *profile.time_range;
  const TableStream exact = rows;
  return widen_buckets(range, most_rows, [&](Nanoseconds width) {
    rows = [exact, bucketer = Bucketer(range.first, width)](const auto& take) {
      exact([&](SampleTable& table) {
        table.tags = {};
        bucketer.merge_rows(table);
        take(table);
      });
    };
    return count_rows(rows);
  });
}

}  // namespace flamekit
