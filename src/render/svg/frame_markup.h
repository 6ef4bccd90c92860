// The frames of the still picture. web/src/svg/canvas.ts takes these elements over.
#pragma once

#include <functional>
#include <string_view>

#include "render/svg/scene.h"

namespace flamekit {

using XmlSink = std::function<void(std::string_view)>;

// In pieces, as a deep graph can have hundreds of megabytes of them.
void write_frames(const Scene& scene, const XmlSink& write);

}  // namespace flamekit
