// Commands for the user to paste.
#pragma once

#include <string>
#include <vector>

namespace flamekit {

// Each word is quoted, unless a shell would take it as it is.
std::string for_shell(std::vector<std::string> command);

// The same file, by a path that no program takes for an option.
std::string as_operand(const std::string& path);

}  // namespace flamekit
