#include "formats/interchange/otlp/protobuf_codec.h"

namespace flamekit::otlp {
namespace {

using protobuf::Field;

class ProtobufDecoder {
 public:
  ProtobufDecoder(std::string_view bytes, Release release) : all_(bytes), release_(release) {}

  // Of the field that was being read.
  size_t position() const { return position_; }

  // Only the file's own end is a cut. A field that outgrows a message before that is damage.
  template <class Message>
  void read_fields(std::string_view bytes, Message& message, bool is_cut = false) {
    const bool may_be_cut = is_cut || bytes.size() == all_.size();
    FieldCursor fields(bytes);
    while (!fields.rest().empty()) {
      position_ = static_cast<size_t>(fields.rest().data() - all_.data());
      const std::optional<Field> field = fields.next();
      is_in_cut_ = fields.has_met_cut();
      if (is_in_cut_ && !may_be_cut) throw protobuf::Malformed();
      if (!field) break;
      Message::for_each_field(message, [&](const FieldName& name, auto& member) {
        if (name.number_in(release_) == field->number) read(*field, member);
      });
    }
    if (is_cut || fields.has_met_cut()) throw protobuf::CutOff();
  }

 private:
  template <class T>
  void read(const Field& field, T& value) {
    if constexpr (std::is_same_v<T, UnixNano> || std::is_same_v<T, double>) {
      if (field.type != Field::Type::fixed64) throw protobuf::WrongWireType();
      value = std::bit_cast<T>(field.value);
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(field.checked_value());
    } else {
      read_fields(field.checked_bytes(), value, is_in_cut_);
    }
  }

  void read(const Field& field, std::string& text) { text = whole_bytes(field); }
  void read(const Field& field, Bytes& value) { read(field, value.bytes); }
  void read(const Field& field, HexId& id) { read(field, id.bytes); }

  template <class T>
  void read(const Field& field, std::optional<T>& value) {
    read(field, value.emplace());
  }

  template <class T>
  void read(const Field& field, std::vector<T>& values) {
    if constexpr (std::is_scalar_v<T>) {
      if (field.has_bytes()) return read_packed(whole_bytes(field), values);
    }
    read_element(values, [&](T& element) { read(field, element); });
  }

  template <class T>
  void read_packed(std::string_view bytes, std::vector<T>& values) {
    numbers_.clear();
    try {
      Field{.type = Field::Type::length_delimited, .bytes = bytes}.append_integers(numbers_);
    } catch (const protobuf::CutOff&) {
      throw protobuf::Malformed();
    }
    values.insert(values.end(), numbers_.begin(), numbers_.end());
  }

  static void read_packed(std::string_view bytes, std::vector<UnixNano>& times) {
    if (bytes.size() % sizeof(UnixNano) != 0) throw protobuf::Malformed();
    for (ByteReader packed(bytes); !packed.empty();) times.push_back(packed.read<UnixNano>());
  }

  std::string_view whole_bytes(const Field& field) const {
    if (is_in_cut_) throw protobuf::CutOff();
    return field.checked_bytes();
  }

  std::string_view all_;
  Release release_;
  size_t position_ = 0;
  bool is_in_cut_ = false;
  std::vector<uint64_t> numbers_;
};

}  // namespace

std::optional<Field> FieldCursor::next() {
  if (rest_.empty()) return std::nullopt;
  try {
    return protobuf::take_field(rest_);
  } catch (const protobuf::CutOff&) {
    has_met_cut_ = true;
  }
  const std::string_view bytes = std::exchange(rest_, {});
  try {
    protozero::pbf_reader reader(bytes.data(), bytes.size());
    reader.next();
    if (reader.wire_type() != Field::Type::length_delimited) return std::nullopt;
    const char* content = bytes.data() + (bytes.size() - reader.length());
    const char* const end = bytes.data() + bytes.size();
    protozero::skip_varint(&content, end);
    return Field{.number = reader.tag(), .type = reader.wire_type(), .bytes = {content, end}};
  } catch (const protobuf::CutOff&) {
    return std::nullopt;
  }
}

void decode_protobuf(std::string_view bytes, uint64_t offset, Release release, ProfilesData& data) {
  ProtobufDecoder decoder(bytes, release);
  try {
    decoder.read_fields(bytes, data);
  } catch (const protobuf::CutOff&) {
    throw Damage::cut_off(offset + decoder.position());
  } catch (const protobuf::Malformed&) {
    throw Damage(offset + decoder.position(), "a field is malformed");
  }
}

}  // namespace flamekit::otlp
