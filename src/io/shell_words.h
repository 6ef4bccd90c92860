// Commands as a POSIX shell spells them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flamekit {

// Quoted, unless it has only letters, digits, `_` and these marks.
std::string shell_word(std::string_view word, std::string_view plain_marks);

// Each word is quoted, unless a shell would take it as it is.
std::string for_shell(std::vector<std::string> command);

// The other way: quotes and backslashes are taken out, and nothing is expanded. Nothing if a quote
// is not closed.
std::optional<std::vector<std::string>> words_of_command(std::string_view line);

// The same file, by a path that no program takes for an option.
std::string as_operand(const std::string& path);

}  // namespace flamekit
