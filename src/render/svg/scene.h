// A flame graph with everything decided but the markup: frames, colours, captions and geometry.
// The still picture and the script's data are two spellings of one Scene.
#pragma once

#include <string>
#include <vector>

#include "render/svg/flame_svg.h"

namespace flamekit {

// What colour means in this picture.
enum class Coloring : uint8_t { by_frame, by_change, by_sign };

struct SceneLabel {
  Label label;
  std::vector<std::string> forms;  // printable: the name, then ever shorter ones
};

struct SceneFrame {
  FlameBox box;
  uint32_t label = 0;
  uint32_t color = 0;
};

struct Scene {
  Scene(const CallTree& tree, const FlameSubject& subject, const SvgOptions& options,
        const SvgLook& look);

  const FlameSubject& subject;
  const SvgOptions& options;
  const SvgLook& look;
  const LookTraits traits;
  Coloring coloring = Coloring::by_frame;
  bool has_counts = false;
  bool has_too_long_names = false;  // to spell them all out in the still picture's tooltips
  std::vector<SceneFrame> frames;   // in preorder; the first is the root
  std::vector<SceneLabel> labels;
  std::vector<Color> colors;
  Geometry geometry;  // with its rows

  const FlameBox& root() const { return frames.front().box; }
  double to_pixels(Weight weight) const {
    return share(weight, root().width) * geometry.inner_width();
  }
  double top_of_row(uint32_t depth) const;
  bool needs_light_text(Color background) const;
};

}  // namespace flamekit
