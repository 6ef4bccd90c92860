// One option, as the help, the manual and the shells' completions describe it.
#pragma once

#include <optional>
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

// An option as the user gave it.
struct GivenArgument {
  // As one word or two.
  void append_to(std::vector<std::string>& words) const {
    if (value && value->starts_with('-')) return words.push_back(option + "=" + *value);
    words.push_back(option);
    if (value) words.push_back(*value);
  }
  bool operator==(const GivenArgument&) const = default;

  std::string option;  // its long name
  std::optional<std::string> value;
};

// The heading of the options that come before any other.
inline constexpr const char* kFirstSection = "Options";

}  // namespace flamekit
