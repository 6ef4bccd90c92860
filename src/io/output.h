// Buffered output. It may be a pipe or compressed, so it has no path and cannot seek. Nothing
// counts as written until `finish` returns.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/sink.h"

namespace flamekit {

class Output {
 public:
  // "-" is standard output. A path that ends in `.gz` or `.zst` is compressed.
  static Output open(const std::string& path);

  // Appends to `target`, which must outlive the Output.
  static Output to_string(std::string& target);

  explicit Output(std::unique_ptr<Sink> sink) : sink_(std::move(sink)) {}

  // For a format that is gzipped by nature. Call it before writing.
  void gzip_unless_compressed();

  // For a format that is kept as a folder.
  void begin_file(std::string_view name);

  void write(std::string_view bytes) {
    buffer_ += bytes;
    if (buffer_.size() >= kFlushBytes) flush();
  }

  // Before any compression.
  uint64_t bytes_written() const { return flushed_bytes_ + buffer_.size(); }

  void finish();

 private:
  static constexpr size_t kFlushBytes = size_t{128} * 1024;

  void flush();

  std::unique_ptr<Sink> sink_;
  std::string buffer_;
  uint64_t flushed_bytes_ = 0;
  bool is_compressed_ = false;
};

std::string gzipped(std::string_view bytes);

// `path` without a final `.gz` or `.zst`.
std::string_view without_compression_extension(std::string_view path);

}  // namespace flamekit
