// The messages as protobuf.
#pragma once

#include <string>
#include <string_view>

#include "base/protobuf.h"
#include "formats/interchange/otlp/message.h"

namespace flamekit::otlp {

// The fields of a message that may be cut off. The one that holds the cut has what is there of it.
class FieldCursor {
 public:
  explicit FieldCursor(std::string_view bytes) : rest_(bytes) {}

  // Throws `protobuf::Malformed`.
  std::optional<protobuf::Field> next();

  bool has_met_cut() const { return has_met_cut_; }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  bool has_met_cut_ = false;
};

// `bytes` start at `offset` in their file. Throws Damage, and `data` then has what came before.
void decode_protobuf(std::string_view bytes, uint64_t offset, Release release, ProfilesData& data);

// Appends fields to a message. As in proto3, one that has its default value is left out.
class ProtobufEncoder {
 public:
  template <class Message>
  static std::string encode(const Message& message) {
    std::string bytes;
    ProtobufEncoder encoder{protozero::pbf_writer(bytes)};
    Message::for_each_field(message, [&](const FieldName& name, const auto& value) {
      encoder.add(name.number, value);
    });
    return bytes;
  }

 private:
  explicit ProtobufEncoder(protozero::pbf_writer writer) : writer_(std::move(writer)) {}

  template <class T>
  void add(uint32_t number, const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      if (value != T{}) add_present(number, value);
    } else if (const std::string bytes = content_of(value); !bytes.empty()) {
      writer_.add_bytes(number, bytes);
    }
  }

  template <class T>
  void add(uint32_t number, const std::optional<T>& value) {
    if (value) add_present(number, *value);
  }

  template <class T>
  void add(uint32_t number, const std::vector<T>& values) {
    if constexpr (std::is_same_v<T, UnixNano>) {
      protozero::packed_field_fixed64 packed(writer_, number);
      for (const UnixNano time : values) packed.add_element(static_cast<uint64_t>(time));
    } else if constexpr (std::is_integral_v<T>) {
      writer_.add_packed_int64(number, values.begin(), values.end());
    } else {
      for (const T& value : values) add_present(number, value);
    }
  }

  template <class T>
  void add_present(uint32_t number, const T& value) {
    if constexpr (std::is_same_v<T, UnixNano>) {
      writer_.add_fixed64(number, static_cast<uint64_t>(value));
    } else if constexpr (std::is_same_v<T, double>) {
      writer_.add_double(number, value);
    } else if constexpr (std::is_integral_v<T>) {
      writer_.add_uint64(number, static_cast<uint64_t>(value));
    } else {
      writer_.add_bytes(number, content_of(value));
    }
  }

  static std::string content_of(const std::string& text) { return text; }
  static std::string content_of(const Bytes& value) { return value.bytes; }
  static std::string content_of(const HexId& id) { return id.bytes; }
  static std::string content_of(const auto& message) { return encode(message); }

  protozero::pbf_writer writer_;
};

}  // namespace flamekit::otlp
