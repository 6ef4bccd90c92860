// The records of `perf record -z`: pieces of one zstd stream, which records may straddle.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/limits.h"
#include "sampling/perf/records.h"

struct ZSTD_DCtx_s;  // NOLINT(readability-identifier-naming): zstd's own

namespace flamekit::perf_data {

class CompressedRecords {
 public:
  using Consumer = std::function<void(const sampling::RecordHeader&, ByteReader body)>;

  CompressedRecords(std::endian order, const Limits& limits, Consumer consume);

  // Passes on each record that `piece` completes. Throws Damage if the stream is corrupt.
  void add(ByteReader piece);

  bool is_inside_record() const { return filled_ > 0; }

 private:
  void consume_whole_records(uint64_t offset);

  std::endian order_;
  Limits limits_;
  Consumer consume_;
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> stream_;
  std::string buffer_;
  size_t filled_ = 0;
  uint64_t unpacked_bytes_ = 0;
};

}  // namespace flamekit::perf_data
