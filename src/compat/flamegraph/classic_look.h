// flamegraph.pl's look, and the settings that only it has. Maps are keyed by folded spelling.
#pragma once

#include <map>

#include "compat/flamegraph/palette_map.h"
#include "render/svg/look.h"

namespace flamekit::compat {

struct ClassicLook final : SvgLook {
  LookTraits traits(const SvgOptions& options) const override;
  FramePainter painter(const CallTree& tree, const Scene& scene) const override;
  FrameMarkup markup(const Scene& scene, const SceneFrame& frame) const override;
  std::string backdrop(const Scene& scene) const override;
  std::string captions(const Scene& scene) const override;

  Color background_top{0xee, 0xee, 0xee};
  Color background_bottom{0xee, 0xee, 0xb0};
  double character_width = 0.59;  // as a share of the font size
  std::string count_name = "samples";
  std::string name_type = "Function:";
  std::string notes;
  std::string encoding;
  double factor = 1;
  Weight total;  // what the full width stands for, if more than the sum
  bool negate = false;
  std::map<std::string, FrameMarkup> name_attributes;
  PaletteMap* palette = nullptr;  // colours to reuse; new ones are added
};

}  // namespace flamekit::compat
