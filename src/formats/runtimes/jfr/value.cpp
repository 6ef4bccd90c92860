#include "formats/runtimes/jfr/value.h"

namespace flamekit::jfr {

std::optional<uint64_t> Value::key() const {
  if (!shape_.is_key || shape_.is_array) return std::nullopt;
  ByteReader bytes = bytes_;
  return read_varint(bytes);
}

Value Value::entry(uint64_t key) const {
  const auto found = pools_->find(std::tuple(shape_.type->id, key));
  return found == pools_->end() ? Value() : Value(*pools_, {shape_.type}, found->second);
}

Value Value::resolved() const {
  const std::optional<uint64_t> pooled = key();
  return pooled ? entry(*pooled) : *this;
}

Value Value::operator[](std::string_view field) const {
  Value record = resolved();
  if (!record.is(Type::Kind::record)) return {};
  for (const auto& [name, shape] : record.shape_.type->fields) {
    if (name == field) return {*pools_, shape, record.bytes_};
    skip_value(record.bytes_, shape);
  }
  return {};
}

int64_t Value::integer() const {
  Value number = resolved();
  if (number.is(Type::Kind::byte)) return number.bytes_.read<uint8_t>();
  if (!number.is(Type::Kind::varint)) return 0;
  const uint64_t bits = read_varint(number.bytes_);
  return shape_.type->name == "int" ? static_cast<int32_t>(bits) : static_cast<int64_t>(bits);
}

std::string Value::text() const {
  Value text = resolved();
  // Symbols, thread states and frame types each wrap one string.
  if (text.is(Type::Kind::record) && text.shape_.type->fields.size() == 1) {
    text = text[text.shape_.type->fields.front().name].resolved();
  }
  if (!text.is(Type::Kind::text)) return "";
  if (ByteReader ahead = text.bytes_; ahead.read<TextCoding>() == TextCoding::pooled) {
    text = text.entry(read_varint(ahead));
  }
  return text.exists() ? read_text(text.bytes_) : "";
}

}  // namespace flamekit::jfr
