// Thrift's compact protocol, in which Parquet describes its pages and its schema. Only writing, and
// only the types that those need.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace flamekit::parquet {

// A struct in the making. Its fields must be added in rising order, at most 15 numbers apart.
class Struct {
 public:
  Struct& i32(int field, int32_t value);
  Struct& i64(int field, int64_t value);
  Struct& binary(int field, std::string_view value);
  Struct& nested(int field, const Struct& value);

  Struct& list(int field, std::span<const int32_t> values);
  Struct& list(int field, std::span<const std::string_view> values);
  Struct& list(int field, std::span<const Struct> values);

  std::string bytes() const { return fields_ + '\0'; }

 private:
  enum class Type : uint8_t { i32 = 5, i64 = 6, binary = 8, list = 9, structure = 12 };

  void begin_field(int field, Type type);
  void begin_list(int field, Type element, size_t size);
  void append_binary(std::string_view value);

  std::string fields_;
  int last_field_ = 0;
};

}  // namespace flamekit::parquet
