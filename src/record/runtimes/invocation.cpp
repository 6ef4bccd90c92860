#include "record/runtimes/invocation.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "base/text.h"
#include "io/shell_words.h"
#include "record/linux/threads.h"

namespace flamekit::runtimes {
namespace {

// A value may have more marks than `for_shell` leaves bare, as in `--port=80`.
constexpr std::string_view kPlainInValue = "%+,-./:=@";

// A title is written over the arguments, and zeros fill the rest of their space.
bool is_title(const std::vector<std::string>& arguments) {
  return arguments.size() > 1 &&
         std::all_of(arguments.begin() + 1, arguments.end(), std::mem_fn(&std::string::empty));
}

}  // namespace

Invocation Invocation::of(pid_t pid) {
  std::error_code ignored;
  return {arguments_of(pid), environment_of(pid),
          std::filesystem::read_symlink(fmt::format("/proc/{}/cwd", pid), ignored)};
}

std::string restart_command(const Invocation& invocation,
                            const std::vector<Assignment>& assignments) {
  std::vector<std::string> words;
  std::error_code ignored;
  if (!invocation.folder.empty() && invocation.folder != std::filesystem::current_path(ignored)) {
    words = {"cd", shell_word(invocation.folder, kPlainInValue), "&&"};
  }
  for (const auto& [name, value] : assignments)
    words.push_back(name + "=" + shell_word(value, kPlainInValue));

  const std::vector<std::string>& arguments = invocation.arguments;
  if (arguments.empty() || is_title(arguments)) return join(words, " ") + " COMMAND";
  // In the program's name, a bare `=` would make it one more assignment.
  words.push_back(shell_word(arguments.front(), "+,-./:@"));
  for (size_t i = 1; i < arguments.size(); ++i)
    words.push_back(shell_word(arguments[i], kPlainInValue));
  return join(words, " ");
}

}  // namespace flamekit::runtimes
