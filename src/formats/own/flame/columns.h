// The body of a `.flame` section: a count of rows, and then one column after another.
//
// A number is a zigzag LEB128 varint of up to 128 bits. A column holds its numbers or, where that
// is shorter, the differences between them.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "model/weight.h"

namespace flamekit::flame {

class ColumnWriter {
 public:
  // For the rows from `first` up to `last`, which is what the functions below are called with.
  ColumnWriter(size_t first, size_t last);

  template <class At>
  void numbers(At at) {
    values_.clear();
    for (size_t row = first_; row < last_; ++row) values_.push_back(static_cast<Int128>(at(row)));
    write_values();
  }

  template <class At>
  void texts(At at) {
    numbers([&](size_t row) { return at(row).size(); });
    for (size_t row = first_; row < last_; ++row) bytes_ += at(row);
  }

  template <class At>
  void weights(At at) {
    int places = 0;
    for (size_t row = first_; row < last_; ++row) {
      if (!at(row).is_whole()) places = std::max(places, places_of(at(row)));
    }
    number(places);
    numbers([&](size_t row) { return at(row).digits(places); });
  }

  // One value for the whole section.
  void number(Int128 value);

  const std::string& bytes() const { return bytes_; }

 private:
  static int places_of(Weight weight);
  void write_values();

  size_t first_;
  size_t last_;
  std::string bytes_;
  std::vector<Int128> values_;
};

// Throws Damage at anything that does not fit.
class ColumnReader {
 public:
  explicit ColumnReader(ByteReader bytes);

  size_t rows() const { return rows_; }

  // False where an earlier release's section ends.
  bool has_more() const { return !bytes_.empty(); }

  // Each from `least` to `most`.
  std::vector<Int128> numbers(Int128 least, Int128 most);

  template <class Number>
  std::vector<Number> numbers() {
    return narrowed<Number>(
        numbers(std::numeric_limits<Number>::min(), std::numeric_limits<Number>::max()));
  }

  template <class Enum>
  std::vector<Enum> choices(Enum last) {
    return narrowed<Enum>(numbers(0, static_cast<Int128>(last)));
  }

  // The entries of `table` that the column names.
  template <class Entry>
  std::vector<Entry> entries_of(const std::vector<Entry>& table) {
    std::vector<Entry> entries;
    entries.reserve(rows_);
    for (const Int128 index : numbers(0, std::ssize(table) - 1)) {
      entries.push_back(table[static_cast<size_t>(index)]);
    }
    return entries;
  }

  std::vector<std::string_view> texts();
  std::vector<Weight> weights();
  Int128 number(Int128 least, Int128 most);

  [[noreturn]] void fail(const std::string& cause) const { bytes_.fail(cause); }

 private:
  template <class Narrow>
  static std::vector<Narrow> narrowed(const std::vector<Int128>& values) {
    std::vector<Narrow> narrow;
    narrow.reserve(values.size());
    for (const Int128 value : values) narrow.push_back(static_cast<Narrow>(value));
    return narrow;
  }

  Int128 next();

  ByteReader bytes_;
  size_t rows_ = 0;
};

}  // namespace flamekit::flame
