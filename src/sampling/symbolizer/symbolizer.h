// From addresses to symbols, files and lines. Every input that has addresses comes through here:
// recordings and perf.data by their Session, and other formats by `bare_addresses.h`.
#pragma once

#include "model/builder.h"
#include "sampling/symbolizer/locations.h"

namespace flamekit::sampling {

class Symbolizer {
 public:
  // Looks up every location, with a thread for each image at a time. The locations must outlive it.
  Symbolizer(Locations& locations, Needs needs, unsigned threads);

  // Looks up only these, on this thread, and finds no causes.
  Symbolizer(Locations& locations, std::span<const FrameId> wanted);

  // For a location that was looked up elsewhere.
  void take(FrameId location, SourceFrames sources) { sources_[location] = std::move(sources); }

  bool knows(FrameId location) const { return !sources_[location].empty(); }

  // Adds the location's function and each call that was inlined there, and returns them root first.
  // `place` gives all but their symbols, files and lines. An unknown location is one frame.
  // What its veil covers is left out.
  std::vector<FrameId> add_frames(FrameId location, FrameInfo place, ProfileBuilder& profile) const;

  // Why some locations are unknown.
  const UnnamedCauses& causes() const { return causes_; }

  // Tells of binaries that gave names although their files changed meanwhile.
  void report_changes(Diagnostics& diagnostics) const;

 private:
  void look_up(Locations& locations, std::span<const FrameId> in_one_image, bool with_lines);

  const Locations& locations_;
  IdVector<FrameId, SourceFrames> sources_;
  UnnamedCauses causes_;
  std::vector<std::string> changed_paths_;
};

}  // namespace flamekit::sampling
