#include "io/shell_words.h"

#include "base/text.h"

namespace flamekit {

std::string for_shell(std::vector<std::string> command) {
  const auto is_plain = [](char c) { return is_word(c) || c == '-' || c == '.' || c == '/'; };
  for (std::string& word : command) {
    if (!consists_of(word, is_plain)) word = "'" + replace_all(word, "'", R"('\'')") + "'";
  }
  return join(command, " ");
}

std::string as_operand(const std::string& path) {
  return path.starts_with('-') ? "./" + path : path;
}

}  // namespace flamekit
