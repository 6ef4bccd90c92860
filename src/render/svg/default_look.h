// flamekit's own style of flame graph.
#pragma once

#include "render/svg/look.h"

namespace flamekit {

class DefaultLook final : public SvgLook {
 public:
  LookTraits traits(const SvgOptions& options) const override;
  FramePainter painter(const CallTree& tree, const Scene& scene) const override;
  FrameMarkup markup(const Scene& scene, const SceneFrame& frame) const override;
  std::string backdrop(const Scene& scene) const override;
  std::string captions(const Scene& scene) const override;
};

}  // namespace flamekit
