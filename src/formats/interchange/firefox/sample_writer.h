// One metric as the samples of threads.
//
// The viewer weighs in samples, milliseconds or bytes. Any other unit passes for samples.
#pragma once

#include "analysis/sample_series.h"
#include "formats/interchange/firefox/column_writer.h"

namespace flamekit::firefox {

class SampleWriter {
 public:
  SampleWriter(WriteContext& context, const Provenance& provenance);

  const SampleSeries& series() const { return series_; }
  Nanoseconds interval() const { return interval_; }

  // The `samples` member of a thread.
  void write(TrackId track, ColumnWriter& json) const;

 private:
  void report_synthetic_times() const;
  Nanoseconds synthetic_step() const;  // for one unit of weight
  std::string_view weight_type() const;
  std::string weight_text(Weight weight) const;

  WriteContext& context_;
  const Provenance& provenance_;
  SampleSeries series_;
  Nanoseconds interval_ = 0;
  bool counts_intervals_ = false;  // each weight is the interval times a number of real samples
};

}  // namespace flamekit::firefox
