// Words what SQLite finds wrong with a statement: where it is, and what may have been meant.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace flamekit::query {

// Statements, one after the other, and how far they have been read.
struct Script {
  std::string_view name;  // of where they came from
  std::string_view text;
  size_t offset = 0;
};

// All that a statement can name.
struct Vocabulary {
  std::map<std::string, std::vector<std::string>> columns;  // by table
  std::vector<std::string> functions;
};

struct Mistake {
  std::string cause;             // in SQLite's words
  std::optional<size_t> offset;  // from the script's, if SQLite knows it
};

// The statement starts at the script's offset.
std::string describe_mistake(const Script& script, const Mistake& mistake,
                             const Vocabulary& vocabulary);

}  // namespace flamekit::query
