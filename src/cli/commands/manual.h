// flamekit(1), in roff, made from the commands' own declarations.
#pragma once

#include <string>

namespace flamekit::cli {

std::string manual_page();

}  // namespace flamekit::cli
