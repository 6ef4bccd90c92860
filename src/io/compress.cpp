#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>

#include "base/error.h"
#include "io/sink.h"
#include "io/zstd_blocks.h"

namespace flamekit {
namespace {

constexpr size_t kChunkBytes = size_t{64} * 1024;

class GzipSink final : public Sink {
 public:
  explicit GzipSink(std::unique_ptr<Sink> sink) : sink_(std::move(sink)) {
    constexpr int kGzipWrapper = 16;
    constexpr int kMemoryLevel = 8;
    constexpr int kLevel = 4;  // on profiles, far quicker than the usual 6 and hardly larger
    if (deflateInit2(&stream_, kLevel, Z_DEFLATED, MAX_WBITS + kGzipWrapper, kMemoryLevel,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~GzipSink() override { deflateEnd(&stream_); }

  void write(std::string_view bytes) override {
    // zlib counts in 32 bits.
    for (size_t at = 0; at < bytes.size(); at += kChunkBytes) {
      compress(bytes.substr(at, kChunkBytes), Z_NO_FLUSH);
    }
  }

  void finish() override {
    compress({}, Z_FINISH);
    sink_->finish();
  }

 private:
  void compress(std::string_view bytes, int flush) {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(chunk_.data());
      stream_.avail_out = kChunkBytes;
      deflate(&stream_, flush);
      sink_->write({chunk_.data(), kChunkBytes - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  std::unique_ptr<Sink> sink_;
  z_stream stream_{};
  std::array<char, kChunkBytes> chunk_{};
};

size_t checked_zstd(size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw Error(std::string("cannot compress the output: ") + ZSTD_getErrorName(result));
  }
  return result;
}

class ZstdSink final : public Sink {
 public:
  explicit ZstdSink(std::unique_ptr<Sink> sink) : sink_(std::move(sink)) {
    if (context_ == nullptr) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_, ZSTD_c_checksumFlag, 1);
  }
  ~ZstdSink() override { ZSTD_freeCCtx(context_); }

  void write(std::string_view bytes) override {
    ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
    while (input.pos < input.size) compress(input, ZSTD_e_continue);
  }

  void finish() override {
    ZSTD_inBuffer nothing{};
    while (compress(nothing, ZSTD_e_end) > 0) {
    }
    sink_->finish();
  }

 private:
  // Returns how much is still to be flushed.
  size_t compress(ZSTD_inBuffer& input, ZSTD_EndDirective directive) {
    ZSTD_outBuffer output{chunk_.data(), chunk_.size(), 0};
    const size_t status = checked_zstd(ZSTD_compressStream2(context_, &output, &input, directive));
    sink_->write({chunk_.data(), output.pos});
    return status;
  }

  std::unique_ptr<Sink> sink_;
  ZSTD_CCtx* context_ = ZSTD_createCCtx();
  std::array<char, kChunkBytes> chunk_{};
};

}  // namespace

std::unique_ptr<Sink> gzip_sink(std::unique_ptr<Sink> sink) {
  return std::make_unique<GzipSink>(std::move(sink));
}

std::unique_ptr<Sink> zstd_sink(std::unique_ptr<Sink> sink) {
  return std::make_unique<ZstdSink>(std::move(sink));
}

ZstdBlocks::ZstdBlocks() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (context_ == nullptr) throw std::bad_alloc();
}

std::string_view ZstdBlocks::compress(std::string_view bytes) {
  packed_.resize(std::max(packed_.size(), ZSTD_compressBound(bytes.size())));
  const size_t size = checked_zstd(
      ZSTD_compress2(context_.get(), packed_.data(), packed_.size(), bytes.data(), bytes.size()));
  return {packed_.data(), size};
}

}  // namespace flamekit
