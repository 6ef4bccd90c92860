// Where a profile came from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace flamekit {

struct Origin {
  std::string name;
  std::string_view format;
  std::vector<std::string_view> wrappings;
};

}  // namespace flamekit
