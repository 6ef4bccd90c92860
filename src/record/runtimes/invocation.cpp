#include "record/runtimes/invocation.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "io/named_file.h"

namespace flamekit::runtimes {
namespace {

std::vector<std::string> zero_terminated_texts(std::string_view bytes) {
  std::vector<std::string> texts;
  while (!bytes.empty()) texts.emplace_back(take_until(bytes, '\0'));
  return texts;
}

std::string shell_word(std::string_view text, std::string_view plain_marks = "%+,-./:=@") {
  const auto is_plain = [&](char c) { return is_word(c) || plain_marks.find(c) != kNotFound; };
  return consists_of(text, is_plain) ? std::string(text)
                                     : fmt::format("'{}'", replace_all(text, "'", R"('\'')"));
}

// A title is written over the arguments, and zeros fill the rest of their space.
bool is_title(const std::vector<std::string>& arguments) {
  return arguments.size() > 1 &&
         std::all_of(arguments.begin() + 1, arguments.end(), std::mem_fn(&std::string::empty));
}

}  // namespace

Invocation Invocation::of(pid_t pid) {
  const std::string process = fmt::format("/proc/{}/", pid);
  std::error_code ignored;
  return {zero_terminated_texts(read_named_file(process + "cmdline")),
          zero_terminated_texts(read_named_file(process + "environ")),
          std::filesystem::read_symlink(process + "cwd", ignored)};
}

std::optional<std::string_view> Invocation::variable(std::string_view name) const {
  for (std::string_view entry : variables) {
    if (take_until(entry, '=') == name) return entry;
  }
  return std::nullopt;
}

std::string restart_command(const Invocation& invocation,
                            const std::vector<Assignment>& assignments) {
  std::vector<std::string> words;
  std::error_code ignored;
  if (!invocation.folder.empty() && invocation.folder != std::filesystem::current_path(ignored)) {
    words = {"cd", shell_word(invocation.folder), "&&"};
  }
  for (const auto& [name, value] : assignments) words.push_back(name + "=" + shell_word(value));

  const std::vector<std::string>& arguments = invocation.arguments;
  if (arguments.empty() || is_title(arguments)) return join(words, " ") + " COMMAND";
  // In the program's name, a bare `=` would make it one more assignment.
  words.push_back(shell_word(arguments.front(), "+,-./:@"));
  for (size_t i = 1; i < arguments.size(); ++i) words.push_back(shell_word(arguments[i]));
  return join(words, " ");
}

}  // namespace flamekit::runtimes
