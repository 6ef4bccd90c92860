#include "io/curl_config.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit {

std::string curl_option(std::string_view name, std::string_view value) {
  constexpr std::pair<std::string_view, std::string_view> kEscapes[] = {
      {"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}};
  std::string quoted(value);
  for (const auto& [character, escape] : kEscapes) quoted = replace_all(quoted, character, escape);
  return fmt::format("{} = \"{}\"\n", name, quoted);
}

// The lines after that one are advice.
std::string_view curl_failure_in(std::string_view messages) {
  messages.remove_prefix(std::min(messages.rfind("curl: ("), messages.size()));
  return take_line(messages);
}

}  // namespace flamekit
