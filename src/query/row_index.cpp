#include "query/row_index.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/dictionary.h"

namespace flamekit::query {
namespace {

enum class DistinctId : uint32_t {};

struct Distinct {
  Value value;

  std::tuple<uint64_t, std::string_view> key() const {
    if (const auto* text = std::get_if<std::string_view>(&value)) return {0, *text};
    if (const auto* real = std::get_if<double>(&value)) return {std::bit_cast<uint64_t>(*real), {}};
    const auto* whole = std::get_if<int64_t>(&value);
    return {whole != nullptr ? static_cast<uint64_t>(*whole) : 0, {}};
  }
  bool operator==(const Distinct&) const = default;
};

// A counting sort, so that only distinct values are compared: a million spans have few names.
void sort_stably(LargeVector<uint32_t>& rows, SortKey key) {
  Dictionary<DistinctId, Distinct> values;
  LargeVector<DistinctId> value_of_row(rows.size());
  for (size_t row = 0; row < rows.size(); ++row)
    value_of_row[row] = values.intern({key.column->at(row)});

  std::vector<DistinctId> in_order;
  in_order.reserve(values.size());
  for (const DistinctId id : ids_of(values)) in_order.push_back(id);
  std::ranges::sort(in_order, [&](DistinctId a, DistinctId b) {
    return std::is_lt(compare(values[a].value, values[b].value));
  });
  if (key.descends) std::ranges::reverse(in_order);

  IdVector<DistinctId, uint32_t> places(values.size());
  for (const DistinctId id : value_of_row) ++places[id];
  uint32_t next = 0;
  for (const DistinctId id : in_order) next += std::exchange(places[id], next);

  LargeVector<uint32_t> sorted(rows.size());
  for (const uint32_t row : rows) sorted[places[value_of_row[row]]++] = row;
  rows = std::move(sorted);
}

}  // namespace

LargeVector<uint32_t> sort_rows(size_t count, std::span<const SortKey> keys) {
  LargeVector<uint32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0U);
  for (size_t i = keys.size(); i-- > 0;) sort_stably(rows, keys[i]);
  return rows;
}

RowNumbers rows_from(RowNumbers rows, const Column& column, const Value& bound) {
  const auto is_less = [&](uint32_t row) { return std::is_lt(compare(column.at(row), bound)); };
  return {std::partition_point(rows.begin(), rows.end(), is_less), rows.end()};
}

RowNumbers rows_up_to(RowNumbers rows, const Column& column, const Value& bound) {
  const auto fits = [&](uint32_t row) { return std::is_lteq(compare(column.at(row), bound)); };
  return {rows.begin(), std::partition_point(rows.begin(), rows.end(), fits)};
}

}  // namespace flamekit::query
