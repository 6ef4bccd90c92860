#include "io/output.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace flamekit {
namespace {

struct Compression {
  std::string_view extension;
  std::unique_ptr<Sink> (*wrap)(std::unique_ptr<Sink>);
};

constexpr Compression kCompressions[] = {{".gz", gzip_sink}, {".zst", zstd_sink}};

class StringSink final : public Sink {
 public:
  explicit StringSink(std::string& target) : target_(target) {}

  void write(std::string_view bytes) override { target_ += bytes; }
  void finish() override {}

 private:
  std::string& target_;
};

}  // namespace

void Sink::begin_file(std::string_view /*name*/) {
  throw UsageError("this format is a folder, which cannot be piped or compressed");
}

Output Output::open(const std::string& path) {
  for (const Compression& compression : kCompressions) {
    if (!path.ends_with(compression.extension)) continue;
    Output output(compression.wrap(open_file_sink(path)));
    output.is_compressed_ = true;
    return output;
  }
  return Output(open_file_sink(path));
}

void Output::gzip_unless_compressed() {
  if (!std::exchange(is_compressed_, true)) sink_ = gzip_sink(std::move(sink_));
}

Output Output::to_string(std::string& target) {
  return Output(std::make_unique<StringSink>(target));
}

void Output::begin_file(std::string_view name) {
  if (!buffer_.empty()) flush();
  sink_->begin_file(name);
}

void Output::flush() {
  flushed_bytes_ += buffer_.size();
  sink_->write(buffer_);
  buffer_.clear();
}

void Output::finish() {
  flush();
  sink_->finish();
}

std::string gzipped(std::string_view bytes) {
  std::string packed;
  Output output = Output::to_string(packed);
  output.gzip_unless_compressed();
  output.write(bytes);
  output.finish();
  return packed;
}

std::string_view without_compression_extension(std::string_view path) {
  for (const Compression& compression : kCompressions) {
    if (take_suffix(path, compression.extension)) break;
  }
  return path;
}

}  // namespace flamekit
