// How a table finds the rows that a statement asks for.
//
// A plan only narrows the rows down. SQLite tests every condition again, so its rules for types
// and nulls need not be repeated here.
#pragma once

#include <vector>

#include "query/row_index.h"
#include "query/sqlite.h"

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

  // The order in which rows must come, for a GROUP BY or a DISTINCT.
  std::vector<SortKey> groups;

  bool picks_row() const;
  bool needs_index() const;
  std::vector<SortKey> index_keys() const;
  bool operator==(const Plan&) const = default;
};

// Answers xBestIndex.
Plan choose_plan(const Table& table, sqlite3_index_info& request);

}  // namespace flamekit::query
