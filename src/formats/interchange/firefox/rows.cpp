#include "formats/interchange/firefox/rows.h"

#include <algorithm>

#include "formats/interchange/firefox/layout.h"

namespace flamekit::firefox {

RowCursor::Elements::Elements(JsonValue array) : json_(array.reader()), has_ended_(!array) {
  if (has_ended_) return;
  json_.expect('[', "an array");
  has_ended_ = json_.take(']');
}

std::optional<JsonValue> RowCursor::Elements::next() {
  if (has_ended_) return std::nullopt;
  const JsonValue element(json_);
  json_.skip();
  has_ended_ = !json_.take(',');
  if (has_ended_) json_.expect(']', "a comma or the end of an array");
  return element;
}

RowCursor::RowCursor(const JsonObject& table, std::span<const std::string_view> columns)
    : offset_(table.offset()) {
  table.check_whole();
  if (!table["schema"]) {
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
  row->for_each([&](JsonValue cell) {
    for (size_t i = 0; i < cells.size(); ++i) {
      if (positions_[i] == position) cells[i] = cell;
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
