#include "formats/interchange/parquet/thrift.h"

#include <algorithm>

#include "formats/interchange/parquet/encodings.h"

namespace flamekit::parquet {

Struct& Struct::i32(int field, int32_t value) {
  begin_field(field, Type::i32);
  append_zigzag(fields_, value);
  return *this;
}

Struct& Struct::i64(int field, int64_t value) {
  begin_field(field, Type::i64);
  append_zigzag(fields_, value);
  return *this;
}

Struct& Struct::binary(int field, std::string_view value) {
  begin_field(field, Type::binary);
  append_binary(value);
  return *this;
}

Struct& Struct::nested(int field, const Struct& value) {
  begin_field(field, Type::structure);
  fields_ += value.bytes();
  return *this;
}

Struct& Struct::list(int field, std::span<const int32_t> values) {
  begin_list(field, Type::i32, values.size());
  for (const int32_t value : values) append_zigzag(fields_, value);
  return *this;
}

Struct& Struct::list(int field, std::span<const std::string_view> values) {
  begin_list(field, Type::binary, values.size());
  for (const std::string_view value : values) append_binary(value);
  return *this;
}

Struct& Struct::list(int field, std::span<const Struct> values) {
  begin_list(field, Type::structure, values.size());
  for (const Struct& value : values) fields_ += value.bytes();
  return *this;
}

void Struct::begin_field(int field, Type type) {
  fields_ += static_cast<char>((field - last_field_) << 4 | static_cast<int>(type));
  last_field_ = field;
}

void Struct::begin_list(int field, Type element, size_t size) {
  constexpr size_t kSizeFollows = 15;
  begin_field(field, Type::list);
  fields_ += static_cast<char>(std::min(size, kSizeFollows) << 4 | static_cast<size_t>(element));
  if (size >= kSizeFollows) append_varint(fields_, size);
}

void Struct::append_binary(std::string_view value) {
  append_varint(fields_, value.size());
  fields_ += value;
}

}  // namespace flamekit::parquet
