#include "formats/interchange/firefox/rows.h"

#include <algorithm>

#include "formats/interchange/firefox/layout.h"

namespace flamekit::firefox {

RowCursor::RowCursor(const JsonObject& table, std::span<const std::string_view> columns)
    : offset_(table.offset()) {
  table.check_whole();
  if (!table["schema"]) {
    columns_.reserve(columns.size());
    for (const std::string_view name : columns) columns_.emplace_back(table[name]);
    return;
  }
  const JsonObject schema(table["schema"]);
  schema.check_whole();
  for (const std::string_view name : columns) {
    positions_.push_back(schema[name].optional_index(UINT16_MAX, "column"));
  }
  rows_.emplace(table["data"]);
}

bool RowCursor::next(std::span<JsonValue> cells) {
  if (!rows_) {
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::optional<JsonValue> cell = columns_[i].next();
      if (i == 0 && !cell) return false;
      cells[i] = cell.value_or(JsonValue(offset_));
    }
    return true;
  }
  const std::optional<JsonValue> row = rows_->next();
  if (!row) return false;
  std::ranges::fill(cells, JsonValue(row->offset()));
  size_t position = 0;
  JsonReader json = row->whole().reader();
  if (json.take_null()) return true;
  json.array([&] {
    for (size_t i = 0; i < cells.size(); ++i) {
      if (positions_[i] == position) cells[i] = JsonValue(json);
    }
    ++position;
  });
  return true;
}

bool has_column(const JsonObject& table, std::string_view name) {
  return static_cast<bool>(table["schema"] ? JsonObject(table["schema"])[name] : table[name]);
}

Nanoseconds RowClock::time(JsonValue absolute, JsonValue delta) {
  if (absolute) return absolute.time(kMillisecondShift, origin_);
  const Nanoseconds now = delta.time(kMillisecondShift, sum_);
  sum_ += delta.decimal(kMillisecondShift);  // unrounded, so that errors do not add up
  return now;
}

}  // namespace flamekit::firefox
