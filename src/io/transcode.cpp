#include "io/transcode.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"

namespace flamekit {
namespace {

class Utf16Source final : public Source {
 public:
  // iconv takes the byte order from the mark, and drops that.
  explicit Utf16Source(std::unique_ptr<PeekableSource> source)
      : source_(std::move(source)), converter_(iconv_open("UTF-8", "UTF-16")) {
    if (reinterpret_cast<intptr_t>(converter_) == -1)
      throw Error("this system's iconv cannot read UTF-16; convert the file to UTF-8");
  }
  Utf16Source(const Utf16Source&) = delete;
  Utf16Source& operator=(const Utf16Source&) = delete;
  ~Utf16Source() override { iconv_close(converter_); }

  size_t read(std::span<char> buffer) override {
    if (delivered_ == decoded_.size()) decode_more();
    const size_t count = decoded_.copy(buffer.data(), buffer.size(), delivered_);
    delivered_ += count;
    return count;
  }

  std::optional<StreamFault> fault() const override {
    return source_->fault() ? source_->fault() : fault_;
  }

 private:
  static constexpr size_t kUnitBytes = 2;

  void decode_more() {
    // Enough for the mark and a surrogate pair, so that nothing comes out only at the end.
    const std::string_view bytes = source_->peek(3 * kUnitBytes);
    decoded_.resize(2 * bytes.size());
    delivered_ = 0;
    char* in = const_cast<char*>(bytes.data());  // iconv only reads it
    char* out = decoded_.data();
    size_t in_left = bytes.size();
    size_t out_left = decoded_.size();
    const bool has_stopped = iconv(converter_, &in, &in_left, &out, &out_left) == SIZE_MAX;
    const bool is_at_lone_surrogate = has_stopped && errno == EILSEQ;  // Windows allows them
    decoded_.resize(decoded_.size() - out_left);
    if (is_at_lone_surrogate) append_utf8(decoded_, kReplacementCharacter);
    source_->skip(bytes.size() - in_left + (is_at_lone_surrogate ? kUnitBytes : 0));
    if (decoded_.empty() && has_stopped)
      fault_ = {"the UTF-16 text is cut off", source_->position()};
  }

  std::unique_ptr<PeekableSource> source_;
  iconv_t converter_;
  std::string decoded_;
  size_t delivered_ = 0;
  std::optional<StreamFault> fault_;
};

class CrSource final : public Source {
 public:
  explicit CrSource(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  size_t read(std::span<char> buffer) override {
    const size_t count = source_->read(buffer);
    std::replace(buffer.data(), buffer.data() + count, '\r', '\n');
    return count;
  }

  std::optional<StreamFault> fault() const override { return source_->fault(); }

 private:
  std::unique_ptr<Source> source_;
};

class SpaceSource final : public Source {
 public:
  explicit SpaceSource(std::unique_ptr<PeekableSource> source) : source_(std::move(source)) {}

  size_t read(std::span<char> buffer) override {
    size_t count = 0;
    while (count < buffer.size()) {
      const std::string_view ahead = source_->peek(kNoBreakSpace.size());
      if (ahead.empty()) break;
      if (ahead.starts_with(kNoBreakSpace)) {
        buffer[count++] = ' ';
        source_->skip(kNoBreakSpace.size());
        continue;
      }
      const std::string_view room = ahead.substr(0, buffer.size() - count);
      const size_t plain = room.copy(&buffer[count], room.find(kNoBreakSpace.front(), 1));
      source_->skip(plain);
      count += plain;
    }
    return count;
  }

  std::optional<StreamFault> fault() const override { return source_->fault(); }

 private:
  std::unique_ptr<PeekableSource> source_;
};

}  // namespace

bool has_utf16_mark(PeekableSource& source) {
  return starts_with_any(source.peek(2), {"\xff\xfe", "\xfe\xff"});
}

std::unique_ptr<Source> utf16_to_utf8(std::unique_ptr<PeekableSource> source) {
  return std::make_unique<Utf16Source>(std::move(source));
}

bool has_cr_line_ends(PeekableSource& source) {
  constexpr size_t kBytesToLookAt = size_t{32} * 1024;
  const std::string_view start = source.peek(kBytesToLookAt).substr(0, kBytesToLookAt);
  // A CR at the very end may be half of a CRLF.
  return !contains(start, "\n") && contains(start.substr(0, start.size() - 1), "\r") &&
         looks_like_text(start);
}

std::unique_ptr<Source> cr_to_lf(std::unique_ptr<Source> source) {
  return std::make_unique<CrSource>(std::move(source));
}

std::unique_ptr<Source> no_break_spaces_to_spaces(std::unique_ptr<PeekableSource> source) {
  return std::make_unique<SpaceSource>(std::move(source));
}

bool looks_like_text(std::string_view bytes) {
  constexpr size_t kBytesToLookAt = 4096;
  bytes = bytes.substr(0, kBytesToLookAt);
  const auto controls = std::count_if(bytes.begin(), bytes.end(), [](char c) {
    return static_cast<unsigned char>(c) < ' ' && !is_blank(c) && c != '\n' && c != '\x1b';
  });
  // A stray one inside a name does not make a file binary; random bytes have one in ten.
  return controls <= 1 || controls * 25 < std::ssize(bytes);
}

}  // namespace flamekit
