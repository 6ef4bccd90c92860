// Scripts that complete commands, options and their values, made from their own declarations.
#pragma once

#include <string>

namespace flamekit::cli {

std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

}  // namespace flamekit::cli
