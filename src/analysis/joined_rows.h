// The rows of several of a profile's tables, numbered as those of one: a table of SQL, or a list
// of the library.
#pragma once

#include <algorithm>
#include <vector>

#include "model/profile.h"

namespace flamekit {

class JoinedRows {
 public:
  // A table's rows, with their weights in one of its metrics.
  struct Part {
    const SampleTable* table;
    size_t column;
    size_t first;  // the number of its first row
  };

  struct Row {
    const SampleTable& table;
    size_t column;
    size_t index;  // in `table`

    MetricId metric() const { return table.metrics[column]; }
    Weight weight() const { return table.weights[column][index]; }
    StackId stack() const { return table.stacks[index]; }
    TrackId track() const { return table.tracks[index]; }
    TagSetId tags() const { return table.tags_at(index); }
    Nanoseconds time() const { return table.time_at(index); }
    Nanoseconds end() const { return table.end_at(index); }
  };

  void add(const SampleTable& table, size_t column) {
    parts_.push_back({&table, column, size_});
    size_ += table.size();
  }

  size_t size() const { return size_; }
  const std::vector<Part>& parts() const { return parts_; }

  Row operator[](size_t number) const {
    const Part& part = *std::prev(std::ranges::upper_bound(parts_, number, {}, &Part::first));
    return {*part.table, part.column, number - part.first};
  }

  // Of spans that have their times: the number of the one around each, or `kNoParentRow`.
  LargeVector<uint32_t> find_parents(const StackTable& stacks) const;

  void prefetch(size_t number) const {
    const Row row = (*this)[number];
    __builtin_prefetch(&row.table.stacks[row.index]);
    __builtin_prefetch(&row.table.weights[row.column][row.index]);
    __builtin_prefetch(&row.table.times[row.index]);
    if (row.table.has_ends()) __builtin_prefetch(&row.table.ends[row.index]);
  }

 private:
  std::vector<Part> parts_;
  size_t size_ = 0;
};

}  // namespace flamekit
