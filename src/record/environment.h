// The environment that a command is started with: ours, and what runtimes add to it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flamekit {

class Environment {
 public:
  static Environment of_this_process();

  // Valid until the next change.
  std::optional<std::string_view> get(std::string_view name) const;
  void set(std::string_view name, std::string_view value);

  // Adds to a list of options. The user's own come last, and so mostly win.
  void prepend(std::string_view name, std::string_view options, char separator);

  // Each is `NAME=value`.
  const std::vector<std::string>& entries() const { return entries_; }

 private:
  std::vector<std::string> entries_;
};

}  // namespace flamekit
