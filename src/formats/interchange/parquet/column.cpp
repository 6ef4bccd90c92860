#include "formats/interchange/parquet/column.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace flamekit::parquet {
namespace {

constexpr size_t kPageSlots = size_t{256} * 1024;
constexpr int32_t kZstdCodec = 6;

struct PageKind {
  int32_t type;
  int header_field;
};

constexpr PageKind kDataPage{0, 5};
constexpr PageKind kDictionaryPage{2, 7};

int32_t code_of(Encoding encoding) { return static_cast<int32_t>(encoding); }

// Only a single row can be this large, as pages and row groups end far earlier.
int32_t page_figure(size_t figure) {
  if (figure > INT32_MAX) {
    throw Error(
        "a stack or a set of labels is too large for Parquet's 2 GiB; write .flame instead");
  }
  return static_cast<int32_t>(figure);
}

// Returns the size that the page would have without compression.
size_t append_page(std::string& out, PageKind kind, const Struct& details, std::string_view content,
                   ZstdBlocks& zstd) {
  const std::string_view packed = zstd.compress(content);
  const std::string header = Struct()
                                 .i32(1, kind.type)
                                 .i32(2, page_figure(content.size()))
                                 .i32(3, page_figure(packed.size()))
                                 .nested(kind.header_field, details)
                                 .bytes();
  out.append(header).append(packed);
  return header.size() + content.size();
}

}  // namespace

void Column::end_row(ZstdBlocks& zstd) {
  const size_t values = std::exchange(values_in_row_, 0);
  const size_t slots = std::max<size_t>(values, 1);
  if (field_.repeats()) {
    repetitions_.add(false, 1);
    repetitions_.add(true, slots - 1);
  }
  if (field_.shape != Shape::required) definitions_.add(values > 0, slots);
  if (values == 0) ++empty_slots_;
  slots_in_page_ += slots;
  if (slots_in_page_ >= kPageSlots) end_page(zstd);
}

void Column::end_page(ZstdBlocks& zstd) {
  if (slots_in_page_ == 0) return;
  std::string content;
  if (field_.repeats()) repetitions_.move_to(content);
  if (field_.shape != Shape::required) definitions_.move_to(content);
  move_page_values_to(content);
  const Struct details = Struct()
                             .i32(1, page_figure(slots_in_page_))
                             .i32(2, code_of(encoding_))
                             .i32(3, code_of(Encoding::rle))
                             .i32(4, code_of(Encoding::rle));
  unpacked_bytes_ += append_page(pages_, kDataPage, details, content, zstd);
  slots_ += std::exchange(slots_in_page_, 0);
}

// Every reader loads the whole footer, so long names stay out of it.
Struct Column::describe_statistics(const std::optional<Bounds>& bounds) const {
  constexpr size_t kMostBoundBytes = 512;
  Struct statistics;
  statistics.i64(3, static_cast<int64_t>(empty_slots_));
  if (bounds && std::max(bounds->least.size(), bounds->greatest.size()) <= kMostBoundBytes) {
    statistics.binary(5, bounds->greatest).binary(6, bounds->least);
  }
  return statistics;
}

Chunk Column::take_chunk(uint64_t offset, ZstdBlocks& zstd) {
  end_page(zstd);
  const Summary summary = take_summary();
  Chunk chunk{.unpacked_bytes = unpacked_bytes_};
  std::vector<int32_t> encodings{code_of(Encoding::rle), code_of(encoding_)};
  const bool has_dictionary = encoding_ == Encoding::rle_dictionary;
  if (has_dictionary) {
    encodings.push_back(code_of(Encoding::plain));
    const Struct details =
        Struct().i32(1, page_figure(summary.dictionary_size)).i32(2, code_of(Encoding::plain));
    chunk.unpacked_bytes +=
        append_page(chunk.pages, kDictionaryPage, details, summary.dictionary, zstd);
  }
  const uint64_t data_offset = offset + chunk.pages.size();
  chunk.pages += std::exchange(pages_, {});

  chunk.metadata.i32(1, field_.physical_type())
      .list(2, encodings)
      .list(3, field_.path())
      .i32(4, kZstdCodec)
      .i64(5, static_cast<int64_t>(slots_))
      .i64(6, static_cast<int64_t>(chunk.unpacked_bytes))
      .i64(7, std::ssize(chunk.pages))
      .i64(9, static_cast<int64_t>(data_offset));
  if (has_dictionary) chunk.metadata.i64(11, static_cast<int64_t>(offset));
  chunk.metadata.nested(12, describe_statistics(summary.bounds));

  slots_ = empty_slots_ = unpacked_bytes_ = dictionary_bytes_ = spelled_bytes_ = 0;
  return chunk;
}

}  // namespace flamekit::parquet
