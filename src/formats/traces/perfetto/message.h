// The fields of a protobuf message, for a range-based loop.
//
// protozero only asserts that a field has the type that is asked for. Here a field of the wrong
// type reads as 0 or as empty. Malformed bytes throw protozero::exception.
#pragma once

#include <bit>
#include <cstdint>
#include <iterator>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace flamekit::perfetto {

struct Field {
  uint32_t number = 0;
  uint64_t value = 0;      // of a number
  std::string_view bytes;  // of a string, a message or packed numbers
  bool has_bytes = false;

  int64_t signed_value() const { return static_cast<int64_t>(value); }
  double real() const { return std::bit_cast<double>(value); }

  // A repeated field may be packed or not.
  void append_integers(std::vector<uint64_t>& values) const {
    if (!has_bytes) return values.push_back(value);
    const char* const end = bytes.data() + bytes.size();
    for (const char* at = bytes.data(); at != end;) {
      values.push_back(protozero::decode_varint(&at, end));
    }
  }

  void append_reals(std::vector<double>& values) const {
    if (!has_bytes) return values.push_back(real());
    for (ByteReader packed(bytes); !packed.empty();) values.push_back(packed.read<double>());
  }
};

class Message {
 public:
  class Iterator {
   public:
    explicit Iterator(std::string_view bytes) : reader_(bytes.data(), bytes.size()) { ++*this; }

    const Field& operator*() const { return field_; }
    bool operator==(std::default_sentinel_t) const { return field_.number == 0; }

    void operator++() {
      field_ = {};
      if (!reader_.next()) return;
      field_.number = reader_.tag();
      switch (reader_.wire_type()) {
        case protozero::pbf_wire_type::varint: field_.value = reader_.get_uint64(); break;
        case protozero::pbf_wire_type::fixed64: field_.value = reader_.get_fixed64(); break;
        case protozero::pbf_wire_type::fixed32: field_.value = reader_.get_fixed32(); break;
        default: {
          const protozero::data_view view = reader_.get_view();
          field_.bytes = {view.data(), view.size()};
          field_.has_bytes = true;
        }
      }
    }

   private:
    protozero::pbf_reader reader_;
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

}  // namespace flamekit::perfetto
