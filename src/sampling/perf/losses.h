// What the records of a recording say is missing from it.
#pragma once

#include <algorithm>

#include "model/diagnostics.h"
#include "sampling/perf/records.h"

namespace flamekit::sampling {

class Losses {
 public:
  // Passes over a record that tells of no loss.
  void add(const RecordHeader& header, ByteReader body);

  // What the events themselves counted, which includes what their records told of.
  void add_final_count(uint64_t lost) { counted_by_events_ += lost; }

  uint64_t samples() const { return std::max(told_by_buffers_, counted_by_events_); }

  void report(uint64_t kept_samples, bool has_switches, Diagnostics& diagnostics) const;

 private:
  uint64_t told_by_buffers_ = 0;
  uint64_t counted_by_events_ = 0;
  uint64_t throttlings_ = 0;
  uint64_t trace_gaps_ = 0;
  uint64_t unfinished_maps_ = 0;
};

// `120 of 3,500`. It is no percentage, as those are of weight, and what a lost sample weighed is
// not known.
std::string describe_lost_samples(uint64_t lost, uint64_t kept);

}  // namespace flamekit::sampling
