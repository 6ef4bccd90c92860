// From a recording to one file: as the user asks, or else whole, so that it is not lost.
#pragma once

#include "cli/options/output_options.h"
#include "record/keeping/keeper.h"

namespace flamekit::cli {

struct WrittenRecording {
  Diagnostics diagnostics;
  Report summary;
  bool has_kept_nothing = false;  // of a recording that has samples
};

class RecordingWriter {
 public:
  // Our own samplers take their times from the monotonic clock. Other profilers have their own.
  RecordingWriter(Origin origin, LoadOptions options, bool has_monotonic_times)
      : origin_(std::move(origin)),
        options_(std::move(options)),
        has_monotonic_times_(has_monotonic_times) {}

  const Origin& origin() const { return origin_; }

  // Writes a made-up sample to nowhere. See `Keeper::rehearse`.
  void rehearse(const std::vector<Metric>& metrics, const Destination& destination) const;

  // If that fails, the destination goes, and with it the space that it took.
  WrittenRecording write(const RecordedSamples& recording, Destination destination) const;

  // Unfiltered, as a new .flame file. Returns its path.
  std::string save_whole(const RecordedSamples& recording, const std::string& stem) const;

 private:
  LoadOptions options_for(const Destination& destination) const;
  LoadedProfile load(const RecordedSamples& recording, const LoadOptions& options,
                     const OutputFormat& format) const;

  Origin origin_;
  LoadOptions options_;
  bool has_monotonic_times_;
};

}  // namespace flamekit::cli
