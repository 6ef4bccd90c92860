#include "io/decompress.h"

#include <fmt/format.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <climits>
#include <new>

namespace flamekit {
namespace {

using namespace std::string_view_literals;

enum class Progress { going, stream_ended, damaged };

struct Step {
  size_t consumed = 0;
  size_t produced = 0;
  Progress progress = Progress::going;
};

class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  virtual Step decode(std::string_view in, std::span<char> out) = 0;
};

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder() {
    constexpr int kGzipOrZlibWrapper = 32;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipOrZlibWrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream_); }

  Step decode(std::string_view in, std::span<char> out) override {
    const auto room = static_cast<uInt>(std::min<size_t>(out.size(), UINT_MAX));
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = room;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    Step step{in.size() - stream_.avail_in, room - stream_.avail_out};
    if (status == Z_STREAM_END) {
      step.progress = Progress::stream_ended;
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      step.progress = Progress::damaged;
    }
    return step;
  }

 private:
  z_stream stream_{};
};

class ZstdDecoder final : public Decoder {
 public:
  ZstdDecoder() {
    if (context_ == nullptr) throw std::bad_alloc();
    constexpr int kLongestWindow = 31;  // what `zstd --long=31` writes
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, kLongestWindow);
  }
  ~ZstdDecoder() override { ZSTD_freeDCtx(context_); }

  Step decode(std::string_view in, std::span<char> out) override {
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    const size_t status = ZSTD_decompressStream(context_, &output, &input);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    Step step{input.pos, output.pos};
    if (status == 0) step.progress = Progress::stream_ended;
    if (ZSTD_isError(status) != 0) step.progress = Progress::damaged;
    return step;
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

class XzDecoder final : public Decoder {
 public:
  XzDecoder() {
    if (lzma_stream_decoder(&stream_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }
  ~XzDecoder() override { lzma_end(&stream_); }

  Step decode(std::string_view in, std::span<char> out) override {
    stream_.next_in = reinterpret_cast<const uint8_t*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<uint8_t*>(out.data());
    stream_.avail_out = out.size();
    const lzma_ret status = lzma_code(&stream_, LZMA_RUN);
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    Step step{in.size() - stream_.avail_in, out.size() - stream_.avail_out};
    if (status == LZMA_STREAM_END) {
      step.progress = Progress::stream_ended;
    } else if (status != LZMA_OK && status != LZMA_BUF_ERROR) {
      step.progress = Progress::damaged;
    }
    return step;
  }

 private:
  lzma_stream stream_{};
};

struct Codec {
  std::string_view name;
  std::string_view magic;
  std::unique_ptr<Decoder> (*make_decoder)();
};

template <class Kind>
std::unique_ptr<Decoder> make() {
  return std::make_unique<Kind>();
}

constexpr Codec kCodecs[] = {
    {"gzip", "\x1f\x8b"sv, make<GzipDecoder>},
    {"zstd", "\x28\xb5\x2f\xfd"sv, make<ZstdDecoder>},
    {"zstd", "\x50\x2a\x4d\x18"sv, make<ZstdDecoder>},  // pzstd starts with a skippable frame
    {"xz", "\xfd\x37\x7a\x58\x5a\x00"sv, make<XzDecoder>},
};

constexpr Codec kZlibCodec{"zlib", "", make<GzipDecoder>};

const Codec* find_codec(PeekableSource& source) {
  for (const Codec& codec : kCodecs) {
    if (source.peek(codec.magic.size()).starts_with(codec.magic)) return &codec;
  }
  return nullptr;
}

class Decompressor final : public Source {
 public:
  Decompressor(std::unique_ptr<PeekableSource> source, const Codec& codec)
      : source_(std::move(source)), codec_(codec) {}

  size_t read(std::span<char> buffer) override {
    while (!fault_ && (decoder_ || start_stream())) {
      const std::string_view in = source_->peek(1);
      const Step step = decoder_->decode(in, buffer);
      source_->skip(step.consumed);
      if (step.progress == Progress::stream_ended) {
        decoder_.reset();
      } else if (step.progress == Progress::damaged) {
        fail("is damaged");
      } else if (in.empty() && step.produced == 0) {
        fail("is cut off");
      }
      if (step.produced > 0) return step.produced;
    }
    return 0;
  }

  std::optional<StreamFault> fault() const override {
    return source_->fault() ? source_->fault() : fault_;
  }

 private:
  bool start_stream() {
    // Tapes and xz pad between streams with zeros.
    while (source_->peek(1).starts_with('\0')) source_->skip(1);
    if (source_->peek(1).empty()) return false;
    decoder_ = codec_.make_decoder();
    return true;
  }

  void fail(std::string_view how) {
    fault_ = {fmt::format("the {} data {}", codec_.name, how), source_->position()};
  }

  std::unique_ptr<PeekableSource> source_;
  const Codec& codec_;
  std::unique_ptr<Decoder> decoder_;  // null between streams
  std::optional<StreamFault> fault_;
};

}  // namespace

std::optional<std::string_view> find_compression(PeekableSource& source) {
  const Codec* codec = find_codec(source);
  if (codec == nullptr) return std::nullopt;
  return codec->name;
}

std::unique_ptr<Source> decompress(std::unique_ptr<PeekableSource> source) {
  const Codec& codec = *find_codec(*source);
  return std::make_unique<Decompressor>(std::move(source), codec);
}

std::unique_ptr<Source> decompress_zlib(std::unique_ptr<PeekableSource> source) {
  return std::make_unique<Decompressor>(std::move(source), kZlibCodec);
}

}  // namespace flamekit
