// The kinds of column, by how they encode their values. A row takes as many calls of `add` as it
// has values.
#pragma once

#include "base/dictionary.h"
#include "formats/interchange/parquet/column.h"
#include "model/weight.h"

namespace flamekit::parquet {

class BooleanColumn final : public Column {
 public:
  explicit BooleanColumn(std::string_view name)
      : Column({name, ValueType::boolean}, Encoding::plain) {}

  void add(bool value) {
    page_.push_back(value);
    (value ? has_true_ : has_false_) = true;
    count_value(1);
  }

 private:
  void move_page_values_to(std::string& page) override;
  Summary take_summary() override;

  std::vector<bool> page_;
  bool has_true_ = false;
  bool has_false_ = false;
};

// For integers that seldom repeat, but lie near their neighbours, as times do.
class DeltaColumn final : public Column {
 public:
  DeltaColumn(std::string_view name, Shape shape)
      : Column({name, ValueType::integer, shape}, Encoding::delta_binary_packed) {}

  void add(int64_t value) {
    page_.push_back(value);
    least_ = std::min(least_, value);
    greatest_ = std::max(greatest_, value);
    count_value(sizeof value);
  }

 private:
  void move_page_values_to(std::string& page) override;
  Summary take_summary() override;

  std::vector<int64_t> page_;
  int64_t least_ = INT64_MAX;
  int64_t greatest_ = INT64_MIN;
};

// A weight's digits, in halves that can be hashed and that sort as the whole does.
struct Decimal {
  explicit Decimal(Weight weight)
      : high(static_cast<int64_t>(weight.digits(Weight::kPlaces) >> 64)),
        low(static_cast<uint64_t>(weight.digits(Weight::kPlaces))) {}

  int64_t high;
  uint64_t low;

  auto key() const { return std::tie(high, low); }
  bool operator==(const Decimal&) const = default;
  bool operator<(const Decimal& other) const { return key() < other.key(); }
};

// A value's place in the dictionary. It holds until the row group ends.
enum class Entry : uint32_t {};

// Text must be valid UTF-8, and outlive the row group.
template <class Value>
class DictionaryColumn final : public Column {
 public:
  explicit DictionaryColumn(std::string_view name, Shape shape = Shape::required);

  void add(const Value& value) {
    if (last_ == kNo<Entry> || dictionary_[last_] != value) last_ = entry_for(value);
    add(last_);
  }

  // For a caller that can remember entries more cheaply than they are looked up.
  Entry entry_for(const Value& value);
  void add(Entry entry) {
    page_.push_back(index_of(entry));
    count_value(plain_bytes(dictionary_[entry]));
  }

 private:
  static size_t plain_bytes(const Value& value) {
    if constexpr (std::is_same_v<Value, std::string_view>) {
      return sizeof(uint32_t) + value.size();
    } else {
      return sizeof value;
    }
  }

  void move_page_values_to(std::string& page) override;
  Summary take_summary() override;

  Dictionary<Entry, Value> dictionary_;
  Entry last_ = kNo<Entry>;
  std::vector<uint32_t> page_;
};

using TextColumn = DictionaryColumn<std::string_view>;
using IntegerColumn = DictionaryColumn<int64_t>;
using DecimalColumn = DictionaryColumn<Decimal>;

}  // namespace flamekit::parquet
