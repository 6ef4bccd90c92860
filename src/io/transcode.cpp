#include "io/transcode.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"

namespace flamekit {
namespace {

char32_t unit_at(std::string_view bytes, size_t at, ByteOrder order) {
  const auto first = static_cast<unsigned char>(bytes[at]);
  const auto second = static_cast<unsigned char>(bytes[at + 1]);
  return static_cast<char32_t>(order == ByteOrder::little_endian ? second << 8 | first
                                                                 : first << 8 | second);
}

bool is_high_surrogate(char32_t unit) { return unit >= 0xd800 && unit < 0xdc00; }
bool is_low_surrogate(char32_t unit) { return unit >= 0xdc00 && unit < 0xe000; }

bool starts_with_wide_ascii(std::string_view bytes, ByteOrder order) {
  constexpr size_t kFewestBytes = 8;
  constexpr size_t kMostBytes = 32;
  if (bytes.size() < kFewestBytes) return false;
  for (size_t at = 0; at + 1 < std::min(bytes.size(), kMostBytes); at += 2) {
    const char32_t unit = unit_at(bytes, at, order);
    if (unit >= 0x7f || (unit < ' ' && unit != '\t' && unit != '\r' && unit != '\n')) return false;
  }
  return true;
}

class Utf16Source final : public Source {
 public:
  Utf16Source(std::unique_ptr<PeekableSource> source, ByteOrder order)
      : source_(std::move(source)), order_(order) {}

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
  static constexpr size_t kPairBytes = 4;

  void decode_more() {
    decoded_.clear();
    delivered_ = 0;
    const std::string_view bytes = source_->peek(kPairBytes);
    size_t at = 0;
    while (at + 2 <= bytes.size()) {
      char32_t character = unit_at(bytes, at, order_);
      if (is_high_surrogate(character)) {
        if (at + kPairBytes > bytes.size()) break;  // its other half has not arrived
        if (const char32_t low = unit_at(bytes, at + 2, order_); is_low_surrogate(low)) {
          character = 0x10000 + ((character & 0x3ff) << 10 | (low & 0x3ff));
          at += 2;
        }
      }
      const bool is_lone_half = is_high_surrogate(character) || is_low_surrogate(character);
      append_utf8(decoded_, is_lone_half ? kReplacementCharacter : character);
      at += 2;
    }
    source_->skip(at);
    if (at == 0 && !bytes.empty()) fault_ = {"the UTF-16 text is cut off", source_->position()};
  }

  std::unique_ptr<PeekableSource> source_;
  ByteOrder order_;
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

}  // namespace

std::optional<ByteOrder> find_utf16(PeekableSource& source) {
  constexpr size_t kBytesToLookAt = 4096;
  const std::string_view start = source.peek(kBytesToLookAt);
  // Any profile soon has a digit or a line's end. Without a zero byte, a mark is a name's first
  // bytes.
  if (start.size() > 4 && start.substr(0, kBytesToLookAt).find('\0') == kNotFound)
    return std::nullopt;
  if (start.starts_with("\xff\xfe")) return ByteOrder::little_endian;
  if (start.starts_with("\xfe\xff")) return ByteOrder::big_endian;
  for (const ByteOrder order : {ByteOrder::little_endian, ByteOrder::big_endian}) {
    if (starts_with_wide_ascii(start, order)) return order;
  }
  return std::nullopt;
}

std::unique_ptr<Source> utf16_to_utf8(std::unique_ptr<PeekableSource> source, ByteOrder order) {
  return std::make_unique<Utf16Source>(std::move(source), order);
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
