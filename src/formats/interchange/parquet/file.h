// A Parquet file: row groups, one after another, and then a footer that says where they lie. It
// never seeks, and holds one row group of bounded size at a time.
#pragma once

#include "formats/interchange/parquet/column.h"
#include "io/output.h"

namespace flamekit::parquet {

class File {
 public:
  // The columns must outlive the file.
  File(std::vector<Column*> columns, Output& output);

  // Closes a row in every column.
  void end_row();

  bool is_group_full() const { return is_group_full_; }
  void end_group();

  void finish();

 private:
  void write(std::string_view bytes);

  std::vector<Column*> columns_;
  Output& output_;
  ZstdBlocks zstd_;
  uint64_t offset_ = 0;
  int64_t rows_ = 0;
  int64_t rows_in_group_ = 0;
  bool is_group_full_ = false;
  std::vector<Struct> groups_;
};

}  // namespace flamekit::parquet
