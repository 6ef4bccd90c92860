// One column of the row group that is being gathered. Its pages are compressed as they fill, and
// held until the group ends, as the dictionary has to go before them.
#pragma once

#include <optional>

#include "formats/interchange/parquet/encodings.h"
#include "formats/interchange/parquet/schema.h"
#include "io/zstd_blocks.h"

namespace flamekit::parquet {

// A column's share of a row group.
struct Chunk {
  std::string pages;
  size_t unpacked_bytes = 0;
  Struct metadata;  // a `ColumnMetaData`
};

// The least and the greatest value, as statistics spell them. Readers skip row groups by them.
struct Bounds {
  std::string least;
  std::string greatest;
};

// This keeps the levels and the pages. The classes in values.h add the values, and encode them.
class Column {
 public:
  Column(Field field, Encoding encoding) : field_(field), encoding_(encoding) {}
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  virtual ~Column() = default;

  const Field& field() const { return field_; }

  // Closes a row, which has the values that were added since the last. Without any, it is null, or
  // an empty list or map.
  void end_row(ZstdBlocks& zstd);

  // About how much memory the chunk takes so far, here and in a reader that spells out each value.
  size_t held_bytes() const { return pages_.size() + dictionary_bytes_; }
  size_t spelled_bytes() const { return spelled_bytes_; }

  // Hands over the rows so far, for this offset in the file, and starts afresh.
  Chunk take_chunk(uint64_t offset, ZstdBlocks& zstd);

 protected:
  // What a column knows of its values once all are there.
  struct Summary {
    std::optional<Bounds> bounds;
    std::string dictionary;  // in the plain encoding
    size_t dictionary_size = 0;
  };

  void count_value(size_t bytes) {
    ++values_in_row_;
    spelled_bytes_ += bytes;
  }
  void count_dictionary_entry(size_t bytes) { dictionary_bytes_ += bytes; }

 private:
  // Each forgets what it has handed over.
  virtual void move_page_values_to(std::string& page) = 0;
  virtual Summary take_summary() = 0;

  void end_page(ZstdBlocks& zstd);
  Struct describe_statistics(const std::optional<Bounds>& bounds) const;

  Field field_;
  Encoding encoding_;
  size_t values_in_row_ = 0;

  // A slot is a value, or the place of a row that has none.
  Levels repetitions_;
  Levels definitions_;
  size_t slots_in_page_ = 0;

  std::string pages_;
  size_t slots_ = 0;
  size_t empty_slots_ = 0;
  size_t unpacked_bytes_ = 0;
  size_t dictionary_bytes_ = 0;
  size_t spelled_bytes_ = 0;
};

}  // namespace flamekit::parquet
