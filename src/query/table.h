// A table of SQL that holds nothing: each column is a way to read the value of a numbered row.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "query/value.h"

namespace flamekit::query {

enum class ColumnType : uint8_t {
  row_number,
  integer,
  number,  // an integer or a double
  text,
  any,
};

// How many rows may share a value. It only guides the order of joins.
enum class Sharing : uint8_t { few, many };

struct Column {
  std::string_view name;
  ColumnType type;
  std::function<Value(size_t row)> at;
  Sharing sharing = Sharing::few;

  // Told of each value that a statement gets, but not of those that go into an index.
  std::function<void(size_t row)> note_read;
};

struct Table {
  // `(id INTEGER PRIMARY KEY, name TEXT)`.
  std::string declaration() const;

  std::string_view name;
  std::function<size_t()> size;
  std::vector<Column> columns;

  // Told of a row that will soon be read out of order, so that the waits for memory overlap.
  std::function<void(size_t row)> prefetch;

  // Set while a statement that reads the table is prepared: a bit for each column that it needs.
  std::optional<uint64_t> wanted_columns;
};

}  // namespace flamekit::query
