// The data from which flamekit's own pictures redraw themselves. It has exact weights, and frames
// that are too narrow for the still picture. web/src/svg/data.ts describes each field.
#pragma once

#include <string>
#include <vector>

#include "base/json_reader.h"
#include "formats/shared/pictures/drawn_tree.h"

namespace flamekit::flamegraph_svg {

class OwnData {
 public:
  // Throws ContentError.
  explicit OwnData(std::string_view json);

  // Empty in flamegraph.pl's look, where only the titles have the name of the counts.
  const std::string& unit() const { return unit_; }

  Weight whole() const { return totals().front(); }
  bool is_differential() const { return !total_before_.empty(); }
  bool has_sample_counts() const { return !samples_.empty(); }
  bool lacks_narrow_frames() const;
  bool is_reversed() const;

  // The tree's metrics are the weight, then any baseline, then any count of samples. The first two
  // are multiplied by `scale`.
  void add_to(DrawnTree& tree, ProfileBuilder& profile, int64_t scale) const;

 private:
  struct Label {
    size_t origin = 0;
    std::string name;
  };

  const std::vector<Weight>& totals() const { return total_.empty() ? width_ : total_; }
  void read(std::string_view text);
  void read_frames(JsonReader& json, std::string_view key, size_t most);
  bool is_consistent() const;

  std::string unit_;
  std::vector<Label> labels_;
  std::vector<std::string> origins_;
  std::vector<size_t> groups_;  // the labels that are no code; release 0.1.0 does not list them

  // Each has one entry for each frame, or none.
  std::vector<size_t> depth_, label_, pruned_;
  std::vector<Weight> width_, self_, total_, total_before_, self_before_, samples_;
};

// Throws past the limit of weights.
Weight scaled(Weight weight, int64_t scale);

}  // namespace flamekit::flamegraph_svg
