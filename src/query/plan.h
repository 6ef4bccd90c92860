// How a table finds the rows that a statement asks for.
//
// A plan only narrows the rows down. SQLite tests every condition again, so its rules for types
// and nulls need not be repeated here.
#pragma once

#include <vector>

#include "query/sqlite.h"
#include "query/table.h"

namespace flamekit::query {

struct Condition {
  const Column* column = nullptr;
  bool bounds_below = false;  // an equality has both
  bool bounds_above = false;

  bool operator==(const Condition&) const = default;
};

struct Plan {
  // One for each value that SQLite will pass. Equalities come first, and then one column's range.
  std::vector<Condition> conditions;

  // Rows that are alike in these must come together.
  std::vector<const Column*> groups;

  bool picks_row() const;
  std::vector<const Column*> index_columns() const;
  bool operator==(const Plan&) const = default;
};

// Answers xBestIndex.
Plan choose_plan(const Table& table, sqlite3_index_info& request);

}  // namespace flamekit::query
