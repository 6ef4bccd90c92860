#include "formats/perf/perf_data/compressed_records.h"

#include <zstd.h>

namespace flamekit::perf_data {

using sampling::RecordHeader;

// The buffer always has room beside a part of the largest record.
CompressedRecords::CompressedRecords(std::endian order, const Limits& limits, Consumer consume)
    : order_(order),
      limits_(limits),
      consume_(std::move(consume)),
      stream_(ZSTD_createDCtx(), ZSTD_freeDCtx),
      buffer_(size_t{256} * 1024, '\0') {
  if (stream_ == nullptr) throw std::bad_alloc();
}

void CompressedRecords::add(ByteReader piece) {
  ZSTD_inBuffer input{piece.rest().data(), piece.size(), 0};
  for (bool may_have_more = true; may_have_more;) {
    ZSTD_outBuffer output{buffer_.data(), buffer_.size(), filled_};
    if (ZSTD_isError(ZSTD_decompressStream(stream_.get(), &output, &input)) != 0) {
      piece.fail("compressed records cannot be unpacked");
    }
    may_have_more = input.pos < input.size || output.pos == output.size;
    limits_.check_unpacked(piece.offset() + input.pos, unpacked_bytes_ += output.pos - filled_);
    filled_ = output.pos;
    consume_whole_records(piece.offset());
  }
}

// A fault in a record is placed at the piece that held it.
void CompressedRecords::consume_whole_records(uint64_t offset) {
  std::string_view rest(buffer_.data(), filled_);
  while (rest.size() >= RecordHeader::kBytes) {
    ByteReader bytes(rest, offset, order_);
    const RecordHeader header = RecordHeader::read(bytes);
    if (header.size > rest.size()) break;
    consume_(header, bytes.record(header.size - RecordHeader::kBytes));
    rest.remove_prefix(header.size);
  }
  std::memmove(buffer_.data(), rest.data(), rest.size());
  filled_ = rest.size();
}

}  // namespace flamekit::perf_data
