// The rows of a table, whether it is kept as rows under a schema or as columns.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "formats/shared/json/json_value.h"
#include "model/diagnostics.h"

namespace flamekit::firefox {

class RowCursor {
 public:
  // The first column decides the number of rows. A cell that is not there is null.
  RowCursor(const JsonObject& table, std::span<const std::string_view> columns);

  // Fills one cell for each column, unless the table has ended.
  bool next(std::span<JsonValue> cells);

 private:
  uint64_t offset_;
  std::vector<JsonElements> columns_;
  std::optional<JsonElements> rows_;
  std::vector<std::optional<size_t>> positions_;  // of the columns within a row
};

bool has_column(const JsonObject& table, std::string_view name);

// Calls `on_row` with one JsonValue for each of `columns`.
template <size_t Count, class OnRow>
void for_each_row(const JsonObject& table, const std::string_view (&columns)[Count], OnRow on_row) {
  RowCursor cursor(table, columns);
  std::array<JsonValue, Count> cells;
  while (cursor.next(cells)) std::apply(on_row, cells);
}

// The same, but a row that is damaged is reported, and `on_damage` is called before the next.
template <size_t Count, class OnRow, class OnDamage>
void salvage_rows(const JsonObject& table, const std::string_view (&columns)[Count],
                  Diagnostics& diagnostics, OnRow on_row, OnDamage on_damage) {
  for_each_row(table, columns, [&](auto... cells) {
    try {
      on_row(cells...);
    } catch (const Damage& damage) {
      diagnostics.report(kDamaged, Place::byte(damage.offset()), damage.what());
      on_damage();
    }
  });
}

template <size_t Count, class OnRow>
void salvage_rows(const JsonObject& table, const std::string_view (&columns)[Count],
                  Diagnostics& diagnostics, OnRow on_row) {
  salvage_rows(table, columns, diagnostics, on_row, [] {});
}

// Turns the `time` or the `timeDeltas` of successive rows into nanoseconds.
class RowClock {
 public:
  explicit RowClock(Weight origin) : origin_(origin), sum_(origin) {}

  Nanoseconds time(JsonValue absolute, JsonValue delta);

 private:
  Weight origin_;
  Weight sum_;
};

}  // namespace flamekit::firefox
