// A table's rows in the order of some of its columns.
//
// SQLite makes no index for a virtual table, so without these a join would be quadratic, and a
// GROUP BY would copy every row to sort it.
#pragma once

#include <span>

#include "base/large_vector.h"
#include "query/table.h"

namespace flamekit::query {

using RowNumbers = std::span<const uint32_t>;

struct SortKey {
  const Column* column = nullptr;
  bool descends = false;

  bool operator==(const SortKey&) const = default;
};

// Rows that are alike in all the columns keep their order.
LargeVector<uint32_t> sort_rows(size_t count, std::span<const SortKey> keys);

// Of rows that are in the column's order, those that are at least, or at most, the bound.
RowNumbers rows_from(RowNumbers rows, const Column& column, const Value& bound);
RowNumbers rows_up_to(RowNumbers rows, const Column& column, const Value& bound);

}  // namespace flamekit::query
