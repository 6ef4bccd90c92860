// The fields of a protobuf message, with their wire types checked, which protozero only asserts.
// Every fault is a protozero::exception.
#pragma once

#include <protozero/pbf_reader.hpp>
#include <string_view>
#include <vector>

namespace flamekit::pprof {

struct WrongWireType : protozero::exception {};

// A field's bytes point into its message.
template <class Tag>
class Field {
 public:
  // Takes the value of the field at which `message` stands.
  explicit Field(protozero::pbf_reader& message) : tag_(Tag{message.tag()}) {
    switch (type_ = message.wire_type()) {
      case Type::varint: number_ = message.get_uint64(); break;
      case Type::length_delimited: bytes_ = view_of(message.get_view()); break;
      default: message.skip();
    }
  }

  Tag tag() const { return tag_; }

  uint64_t number() const {
    if (type_ != Type::varint) throw WrongWireType();
    return number_;
  }

  int64_t signed_number() const { return static_cast<int64_t>(number()); }

  std::string_view bytes() const {
    if (type_ != Type::length_delimited) throw WrongWireType();
    return bytes_;
  }

  // Repeated numbers come packed, or one to a field.
  void append_numbers(std::vector<uint64_t>& numbers) const {
    if (type_ == Type::varint) return numbers.push_back(number_);
    const size_t known = numbers.size();
    numbers.resize(known + bytes().size());  // each takes a byte at least
    auto filled = numbers.begin() + static_cast<ptrdiff_t>(known);
    const char* const end = bytes_.data() + bytes_.size();
    for (const char* next = bytes_.data(); next != end;) *filled++ = take_varint(next, end);
    numbers.erase(filled, numbers.end());
  }

 private:
  using Type = protozero::pbf_wire_type;

  // Most of a file is location ids of one or two bytes, in an order that no branch predictor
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

  static std::string_view view_of(protozero::data_view view) { return {view.data(), view.size()}; }

  Tag tag_;
  Type type_;
  uint64_t number_ = 0;
  std::string_view bytes_;
};

// Calls `visit(field)` for each field, those of unknown tags too.
template <class Tag, class Visit>
void visit_fields(std::string_view message, Visit visit) {
  for (protozero::pbf_reader fields(message.data(), message.size()); fields.next();) {
    visit(Field<Tag>(fields));
  }
}

}  // namespace flamekit::pprof
