// The image of an executable or a library.
#pragma once

#include "sampling/symbolizer/image.h"

namespace flamekit::sampling {

// What the places in a binary are counted from.
enum class PlaceOrigin : uint8_t { file_start, base_address };

std::unique_ptr<Image> binary_image(BinaryName name, const SymbolOptions& options,
                                    PlaceOrigin origin = PlaceOrigin::file_start);

}  // namespace flamekit::sampling
