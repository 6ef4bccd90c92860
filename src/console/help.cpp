#include "console/help.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"

namespace flamekit {
namespace {

constexpr size_t kHelpColumn = 26;
constexpr size_t kScreenColumns = 80;

std::string help_entry(const OptionInfo& option) {
  std::string entry;
  std::string line = fmt::format("  {} {}", join(option.names, ", "), option.value_name);
  for (const std::string_view word : split(option.help, " ")) {
    if (line.size() + 1 + word.size() > kScreenColumns) entry += std::exchange(line, "") + "\n";
    line.resize(std::max(line.size() + 1, kHelpColumn), ' ');
    line += word;
  }
  return entry + line + "\n";
}

}  // namespace

std::string list_options(std::span<const OptionInfo> options) {
  std::string text;
  std::string_view section;
  for (const OptionInfo& option : options) {
    if (std::exchange(section, option.section) != option.section) {
      text += fmt::format("\n{}:\n", section);
    }
    text += help_entry(option);
  }
  return text;
}

}  // namespace flamekit
