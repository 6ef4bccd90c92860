#include "formats/interchange/parquet/file.h"

#include <utility>

#include "base/bytes.h"
#include "base/release.h"

namespace flamekit::parquet {
namespace {

constexpr std::string_view kMagic = "PAR1";

// Engines share out their work by row groups, so a large file needs many.
constexpr int64_t kGroupRows = int64_t{128} * 1024;

constexpr size_t kGroupHeldBytes = size_t{16} << 20;

// Arrow cannot read a group whose lists hold 2 GiB of text, however small its dictionary is.
constexpr size_t kGroupSpelledBytes = size_t{512} << 20;

}  // namespace

File::File(std::vector<Column*> columns, Output& output)
    : columns_(std::move(columns)), output_(output) {
  write(kMagic);
}

void File::end_row() {
  size_t held = 0;
  size_t spelled = 0;
  for (Column* column : columns_) {
    column->end_row(zstd_);
    held += column->held_bytes();
    spelled += column->spelled_bytes();
  }
  ++rows_in_group_;
  is_group_full_ =
      rows_in_group_ >= kGroupRows || held >= kGroupHeldBytes || spelled >= kGroupSpelledBytes;
}

void File::end_group() {
  if (rows_in_group_ == 0) return;
  const uint64_t start = offset_;
  std::vector<Struct> chunks;
  size_t unpacked_bytes = 0;
  for (Column* column : columns_) {
    const Chunk chunk = column->take_chunk(offset_, zstd_);
    write(chunk.pages);
    unpacked_bytes += chunk.unpacked_bytes;
    chunks.push_back(Struct().i64(2, 0).nested(3, chunk.metadata));  // field 2 is obsolete
  }
  groups_.push_back(Struct()
                        .list(1, chunks)
                        .i64(2, static_cast<int64_t>(unpacked_bytes))
                        .i64(3, rows_in_group_)
                        .i64(5, static_cast<int64_t>(start))
                        .i64(6, static_cast<int64_t>(offset_ - start)));
  rows_ += std::exchange(rows_in_group_, 0);
  is_group_full_ = false;
}

void File::finish() {
  end_group();
  std::vector<Field> fields;
  fields.reserve(columns_.size());
  for (const Column* column : columns_) fields.push_back(column->field());
  // Statistics count only if each column says that they follow its type's own order.
  const std::vector<Struct> orders(fields.size(), Struct().nested(1, {}));

  std::string footer = Struct()
                           .i32(1, 1)  // the format's version
                           .list(2, describe_schema(fields))
                           .i64(3, rows_)
                           .list(4, groups_)
                           .binary(6, std::string("flamekit version ").append(release_number()))
                           .list(7, orders)
                           .bytes();
  append_little_endian(footer, static_cast<uint32_t>(footer.size()));
  write(footer);
  write(kMagic);
}

void File::write(std::string_view bytes) {
  output_.write(bytes);
  offset_ += bytes.size();
}

}  // namespace flamekit::parquet
