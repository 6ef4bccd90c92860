// Looks up a row of a table by the name that a user typed.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace flamekit {

template <class Row>
std::vector<std::string> names_of(std::span<const Row> rows) {
  std::vector<std::string> names;
  for (const Row& row : rows) names.emplace_back(row.name);
  return names;
}

template <class Row>
const Row& find_named(std::span<const Row> rows, std::string_view name, std::string_view noun) {
  for (const Row& row : rows) {
    if (row.name == name) return row;
  }
  throw UsageError(std::string("unknown ").append(noun).append(" '").append(name) +
                   "'; use one of: " + join(names_of(rows), ", "));
}

}  // namespace flamekit
