// A comparison as one profile, to draw or to store.
#pragma once

#include <map>

#include "analysis/diff/comparison.h"
#include "analysis/view.h"

namespace flamekit {

// What one run measured on each path of a difference, unscaled. With these, a page can judge noise
// afresh for whatever its filters keep.
struct RunPaths {
  struct Path {
    TrackId track;
    StackId stack;
    Cost cost;
  };

  RunScale scale;
  std::vector<Path> paths;
};

struct Difference {
  Profile profile;
  std::vector<RunPaths> runs;
};

// The profile's metrics are `after` and, as the baseline of that, `before`. It has a track for each
// root: for threads where the two sides have some in common, or as `root` says.
Difference difference_of(const Comparison& comparison, std::optional<RootBy> root);

// Tells which frames of that profile's flame graph have changed only by chance.
class FrameNoise {
 public:
  FrameNoise(const Comparison& comparison, std::vector<RunPaths> runs);

  // A function that has changed need not have on each of its paths, and one that has not may have
  // moved from one caller to another. No name is the whole.
  bool is_noise(std::string_view function, Weight before, Weight after) const;

  const std::vector<RunPaths>& runs() const { return runs_; }
  const NoiseModel& model() const { return model_; }
  bool is_by_share() const { return is_by_share_; }

 private:
  NoiseModel model_;
  std::vector<RunPaths> runs_;
  bool is_by_share_;
  bool is_whole_steady_;

  // The functions that are within noise, each with its total after over its total before.
  std::map<std::string, double, std::less<>> steady_;

  // Those that pairs have shown to change, each with the amount.
  std::map<std::string, double, std::less<>> changed_;
};

}  // namespace flamekit
