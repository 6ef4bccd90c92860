// The variables that a program is started with.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flamekit {

class Environment {
 public:
  // Each entry is `NAME=value`.
  explicit Environment(std::vector<std::string> entries = {}) : entries_(std::move(entries)) {}
  static Environment of_this_process();

  // Safe between fork and exec. The entries are not copied.
  static void install(char* const* entries);

  // Valid until the next change.
  std::optional<std::string_view> get(std::string_view name) const;
  void set(std::string_view name, std::string_view value);
  void set_unless_given(std::string_view name, std::string_view value);

  // Adds to a list of options. The user's own come last, and so mostly win.
  void prepend(std::string_view name, std::string_view options, char separator);

  const std::vector<std::string>& entries() const { return entries_; }

 private:
  std::vector<std::string> entries_;
};

}  // namespace flamekit
