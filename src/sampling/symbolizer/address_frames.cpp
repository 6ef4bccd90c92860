#include "sampling/symbolizer/address_frames.h"

#include <fmt/core.h>

namespace flamekit {

std::vector<FrameId> frames_of_address(FrameNamer& namer, FrameInfo place,
                                       const SourceFrames& sources) {
  const std::string raw_name =
      namer.style() == NameStyle::raw ? fmt::format("{:#x}", place.address) : "";
  std::vector<FrameId> frames;
  if (sources.empty()) {
    place.name = raw_name;
    namer.append_frames(place, frames);
  }
  for (const SourceFrame& source : sources) {
    place.name = source.symbol.empty() ? raw_name : source.symbol;
    place.file = source.file;
    place.first_line = source.first_line;
    place.line = source.line;
    namer.append_frames(place, frames);
    place.inlined = true;
  }
  return frames;
}

}  // namespace flamekit
