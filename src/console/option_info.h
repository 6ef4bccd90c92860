// One option, as the help, the manual and the shells' completions describe it.
#pragma once

#include <string>
#include <vector>

namespace flamekit {

struct OptionInfo {
  bool takes_path() const {
    return value_name == "FILE" || value_name == "FOLDER" || value_name == "INPUT...";
  }

  std::vector<std::string> names;  // the long one last
  std::string value_name;          // empty for a flag
  std::string help;
  std::string section;
  std::vector<std::string> values;  // those worth suggesting
};

// The heading of the options that come before any other.
inline constexpr const char* kFirstSection = "Options";

}  // namespace flamekit
