// Looks up addresses in binaries while they are still being sampled.
//
// Reading debug information can take seconds, which a sampler cannot spare. So a thread of its own
// does it, in twins of the images, and never touches what the sampler uses.
#pragma once

#include <future>
#include <map>

#include "sampling/symbolizer/locations.h"

namespace flamekit::sampling {

class EarlySymbols {
 public:
  explicit EarlySymbols(Locations& locations) : locations_(locations) {}

  // Starts on all locations that are new since the last call. Neither this nor `at` may be called
  // until it is ready again.
  void look_up();

  bool is_ready() const;
  void await();

  const SourceFrames& at(FrameId location) const { return sources_[location]; }

 private:
  struct Twin {
    std::unique_ptr<Image> image;  // null for what is no binary
    std::vector<FrameId> wanted;
    std::vector<uint64_t> places;
  };

  void answer_all();

  Locations& locations_;
  std::map<ImageId, Twin> twins_;
  IdVector<FrameId, SourceFrames> sources_;
  std::future<void> answered_;  // last, so that it is waited for before the rest is destroyed
};

}  // namespace flamekit::sampling
