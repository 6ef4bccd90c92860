// The `palette.map` in the current folder, by which `flamegraph.pl --cp` keeps colours the same
// from one picture to the next. Each line is `name->rgb(r,g,b)`.
#pragma once

#include <map>
#include <string>

#include "render/colors/color.h"

namespace flamekit::compat {

using PaletteMap = std::map<std::string, Color>;

PaletteMap read_palette_map();
void write_palette_map(const PaletteMap& palette);

}  // namespace flamekit::compat
