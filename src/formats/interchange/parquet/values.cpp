#include "formats/interchange/parquet/values.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"

namespace flamekit::parquet {
namespace {

template <class Value>
constexpr ValueType kTypeOf = ValueType::text;
template <>
constexpr ValueType kTypeOf<int64_t> = ValueType::integer;
template <>
constexpr ValueType kTypeOf<Decimal> = ValueType::decimal;

std::string bytes_of(std::string_view text) { return std::string(text); }

std::string bytes_of(int64_t number) {
  std::string bytes;
  append_little_endian(bytes, number);
  return bytes;
}

// Unlike all else in the format, a decimal is big-endian.
std::string bytes_of(Decimal decimal) {
  std::string bytes;
  append_little_endian(bytes, decimal.low);
  append_little_endian(bytes, decimal.high);
  std::ranges::reverse(bytes);
  return bytes;
}

}  // namespace

void BooleanColumn::move_page_values_to(std::string& page) {
  append_booleans(page, page_);
  page_.clear();
}

Column::Summary BooleanColumn::take_summary() {
  const bool least = !std::exchange(has_false_, false);
  const bool greatest = std::exchange(has_true_, false);
  return {Bounds{{static_cast<char>(least)}, {static_cast<char>(greatest)}}};
}

void DeltaColumn::move_page_values_to(std::string& page) {
  append_deltas(page, page_);
  page_.clear();
}

Column::Summary DeltaColumn::take_summary() {
  const int64_t least = std::exchange(least_, INT64_MAX);
  const int64_t greatest = std::exchange(greatest_, INT64_MIN);
  if (least > greatest) return {};
  return {Bounds{bytes_of(least), bytes_of(greatest)}};
}

template <class Value>
DictionaryColumn<Value>::DictionaryColumn(std::string_view name, Shape shape)
    : Column({name, kTypeOf<Value>, shape}, Encoding::rle_dictionary) {}

template <class Value>
Entry DictionaryColumn<Value>::entry_for(const Value& value) {
  const size_t known = dictionary_.size();
  const Entry entry = dictionary_.intern(value);
  if (dictionary_.size() > known) count_dictionary_entry(sizeof value + plain_bytes(value));
  return entry;
}

template <class Value>
void DictionaryColumn<Value>::move_page_values_to(std::string& page) {
  append_indices(page, page_);
  page_.clear();
}

template <class Value>
Column::Summary DictionaryColumn<Value>::take_summary() {
  const Dictionary<Entry, Value> values = std::exchange(dictionary_, {});
  last_ = kNo<Entry>;
  if (values.size() == 0) return {};

  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  Summary summary{.bounds = Bounds{bytes_of(*least), bytes_of(*greatest)},
                  .dictionary_size = values.size()};
  for (const Value& value : values) {
    const std::string bytes = bytes_of(value);
    if constexpr (kTypeOf<Value> == ValueType::text) {
      append_little_endian(summary.dictionary, static_cast<uint32_t>(bytes.size()));
    }
    summary.dictionary += bytes;
  }
  return summary;
}

template class DictionaryColumn<std::string_view>;
template class DictionaryColumn<int64_t>;
template class DictionaryColumn<Decimal>;

}  // namespace flamekit::parquet
