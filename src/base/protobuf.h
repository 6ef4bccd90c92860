// Reading and writing protobuf messages, over protozero.
//
// protozero only asserts that a field has the type that is asked for. Here a field of the wrong
// type reads as 0 or as empty, or throws if it is read by `checked_value` or `checked_bytes`.
#pragma once

#include <bit>
#include <cstdint>
#include <iterator>
#include <optional>
#include <protozero/pbf_builder.hpp>
#include <protozero/pbf_reader.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace flamekit::protobuf {

using Malformed = protozero::exception;
using CutOff = protozero::end_of_buffer_exception;  // a kind of Malformed
struct WrongWireType : Malformed {};

inline constexpr size_t kMostVarintBytes = protozero::max_varint_length;

// Its bytes point into its message.
struct Field {
  using Type = protozero::pbf_wire_type;

  uint32_t number = 0;
  Type type = Type::unknown;
  uint64_t value = 0;      // of a number
  std::string_view bytes;  // of a string, a message or packed numbers

  bool has_bytes() const { return type == Type::length_delimited; }
  int64_t signed_value() const { return static_cast<int64_t>(value); }
  double real() const { return std::bit_cast<double>(value); }

  uint64_t checked_value() const {
    if (type != Type::varint) throw WrongWireType();
    return value;
  }
  int64_t checked_signed_value() const { return static_cast<int64_t>(checked_value()); }
  std::string_view checked_bytes() const {
    if (!has_bytes()) throw WrongWireType();
    return bytes;
  }

  // A repeated field may be packed or not.
  void append_integers(std::vector<uint64_t>& values) const {
    if (!has_bytes()) return values.push_back(checked_value());
    const size_t known = values.size();
    values.resize(known + bytes.size());  // each takes a byte at least
    auto filled = values.begin() + static_cast<ptrdiff_t>(known);
    const char* const end = bytes.data() + bytes.size();
    for (const char* next = bytes.data(); next != end;) *filled++ = take_varint(next, end);
    values.erase(filled, values.end());
  }

  void append_reals(std::vector<double>& values) const {
    if (!has_bytes()) return values.push_back(real());
    for (ByteReader packed(bytes); !packed.empty();) values.push_back(packed.read<double>());
  }

 private:
  // Most of a pprof file is location ids of one or two bytes, in an order that no branch predictor
  // learns.
  static uint64_t take_varint(const char*& next, const char* end) {
    if (end - next >= 2) {
      const uint64_t first = static_cast<uint8_t>(next[0]);
      const uint64_t goes_on = first >> 7;
      const uint64_t second = static_cast<uint8_t>(next[1]) * goes_on;
      if (second < 0x80) {
        next += 1 + goes_on;
        return (first & 0x7f) | second << 7;
      }
    }
    const char* position = next;  // a copy, so that `next` can stay in a register
    const uint64_t number = protozero::decode_varint(&position, end);
    next = position;
    return number;
  }
};

// The number of the field that `bytes` start with, of which no more need be there. 0 if they are
// empty.
inline uint32_t first_field_number(std::string_view bytes) {
  protozero::pbf_reader reader(bytes.data(), bytes.size());
  return reader.next() ? reader.tag() : 0;
}

// Removes the first field from a message's bytes, which must not be empty.
// Inlined, so that a caller which wants only a part of the field pays only for that.
[[gnu::always_inline]] inline Field take_field(std::string_view& bytes) {
  protozero::pbf_reader reader(bytes.data(), bytes.size());
  reader.next();
  Field field{reader.tag(), reader.wire_type()};
  switch (field.type) {
    case Field::Type::varint: field.value = reader.get_uint64(); break;
    case Field::Type::fixed64: field.value = reader.get_fixed64(); break;
    case Field::Type::fixed32: field.value = reader.get_fixed32(); break;
    default: {
      const protozero::data_view view = reader.get_view();
      field.bytes = {view.data(), view.size()};
    }
  }
  bytes.remove_prefix(bytes.size() - reader.length());
  return field;
}

// A message's fields, for a range-based loop.
class Message {
 public:
  class Iterator {
   public:
    explicit Iterator(std::string_view bytes) : rest_(bytes) { ++*this; }

    const Field& operator*() const { return field_; }
    bool operator==(std::default_sentinel_t) const { return field_.number == 0; }

    void operator++() { field_ = rest_.empty() ? Field() : take_field(rest_); }

   private:
    std::string_view rest_;
    Field field_;
  };

  Message() = default;
  explicit Message(std::string_view bytes) : bytes_(bytes) {}
  explicit Message(const Field& field) : bytes_(field.bytes) {}

  Iterator begin() const { return Iterator(bytes_); }
  static std::default_sentinel_t end() { return {}; }

  // The first field of that number. Each call scans the message, which suits small or rare ones.
  std::optional<Field> find(uint32_t number) const {
    for (const Field& field : *this) {
      if (field.number == number) return field;
    }
    return std::nullopt;
  }

  uint64_t integer(uint32_t number) const { return find(number).value_or(Field{}).value; }
  int64_t signed_integer(uint32_t number) const { return static_cast<int64_t>(integer(number)); }
  std::string_view text(uint32_t number) const { return find(number).value_or(Field{}).bytes; }
  Message message(uint32_t number) const { return Message(text(number)); }

  std::vector<uint64_t> integers(uint32_t number) const {
    std::vector<uint64_t> values;
    for (const Field& field : *this) {
      if (field.number == number) field.append_integers(values);
    }
    return values;
  }

 private:
  std::string_view bytes_;
};

// A message in the making.
template <class Tag>
class Builder {
 public:
  // Zero is what a missing field means.
  Builder& number(Tag tag, uint64_t value) {
    return value != 0 ? present_number(tag, value) : *this;
  }

  Builder& present_number(Tag tag, uint64_t value) {
    builder().add_uint64(tag, value);
    return *this;
  }

  Builder& text(Tag tag, std::string_view content) {
    builder().add_bytes(tag, content.data(), content.size());
    return *this;
  }

  Builder& packed(Tag tag, const std::vector<uint64_t>& values) {
    builder().add_packed_uint64(tag, values.begin(), values.end());
    return *this;
  }

  template <class InnerTag>
  Builder& message(Tag tag, const Builder<InnerTag>& inner) {
    builder().add_message(tag, inner.bytes());
    return *this;
  }

  void clear() { bytes_.clear(); }
  const std::string& bytes() const { return bytes_; }

 private:
  protozero::pbf_builder<Tag> builder() { return protozero::pbf_builder<Tag>(bytes_); }

  std::string bytes_;
};

}  // namespace flamekit::protobuf
