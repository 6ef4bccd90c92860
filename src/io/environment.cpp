#include "io/environment.h"

#include <fmt/format.h>

#include "base/text.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has no header for it

namespace flamekit {

Environment Environment::of_this_process() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    environment.entries_.emplace_back(*entry);
  }
  return environment;
}

void Environment::install(char* const* entries) { environ = const_cast<char**>(entries); }

std::optional<std::string_view> Environment::get(std::string_view name) const {
  for (std::string_view entry : entries_) {
    if (take_until(entry, '=') == name) return entry;
  }
  return std::nullopt;
}

void Environment::set(std::string_view name, std::string_view value) {
  std::string added = fmt::format("{}={}", name, value);
  std::erase_if(entries_, [&](std::string_view entry) { return take_until(entry, '=') == name; });
  entries_.push_back(std::move(added));
}

void Environment::set_unless_given(std::string_view name, std::string_view value) {
  if (!get(name)) set(name, value);
}

void Environment::prepend(std::string_view name, std::string_view options, char separator) {
  const std::string_view own = get(name).value_or("");
  set(name, own.empty() ? std::string(options) : fmt::format("{}{}{}", options, separator, own));
}

}  // namespace flamekit
