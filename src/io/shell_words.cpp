#include "io/shell_words.h"

#include <utility>

#include "base/text.h"

namespace flamekit {

std::string shell_word(std::string_view word, std::string_view plain_marks) {
  const auto is_plain = [&](char c) { return is_word(c) || plain_marks.find(c) != kNotFound; };
  if (consists_of(word, is_plain)) return std::string(word);
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

std::string for_shell(std::vector<std::string> command) {
  for (std::string& word : command) word = shell_word(word, "-./");
  return join(command, " ");
}

std::optional<std::vector<std::string>> words_of_command(std::string_view line) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && (is_blank(c) || c == '\n')) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    const std::string_view next = line.substr(i + 1, 1);
    if (c == '\\' && !next.empty() && (quote == 0 || (quote == '"' && contains("\"\\$`", next)))) {
      words.back() += line[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) return std::nullopt;
  return words;
}

std::string as_operand(const std::string& path) {
  return path.starts_with('-') ? "./" + path : path;
}

}  // namespace flamekit
