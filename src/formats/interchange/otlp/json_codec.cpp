#include "formats/interchange/otlp/json_codec.h"

#include <fmt/format.h>

#include <cmath>

#include "base/base64.h"
#include "formats/interchange/otlp/conventions.h"
#include "formats/shared/json/json_provenance.h"
#include "symbols/build_id.h"

namespace flamekit::otlp {
namespace {

class JsonDecoder {
 public:
  JsonDecoder(JsonReader& json, JsonFindings& findings) : json_(json), findings_(findings) {}

  // Unknown keys are passed over, as the protocol demands.
  template <class Message>
  void read(Message& message) {
    json_.object([&](std::string_view key) {
      if (json_.take_null()) return;
      if constexpr (std::is_base_of_v<Container, Message>) note_key(key);
      bool is_found = false;  // and the key is then no longer valid
      Message::for_each_field(message, [&](const FieldName& name, auto& member) {
        if (is_found || key.empty() || (key != name.key && key != name.key_in_1_8)) return;
        is_found = true;
        read(member);
      });
    });
  }

 private:
  void note_key(std::string_view key) {
    if (key == "resourceSpans" || key == "resourceMetrics" || key == "resourceLogs") {
      findings_.has_other_signals = true;
    } else if (key == "sampleType" ? json_.type() == JsonType::array : key == "profile") {
      findings_.is_before_1_8 = true;
    }
  }

  void read(Index& value) { value = integer<Index>(); }
  void read(int64_t& value) { value = integer<int64_t>(); }
  void read(uint64_t& value) { value = integer<uint64_t>(); }
  void read(UnixNano& time) { time = UnixNano{integer<uint64_t>()}; }
  void read(bool& value) { value = json_.boolean(); }
  void read(std::string& text) { text = json_.string(); }
  void read(Bytes& value) { value.bytes = from_base64(json_.string()); }

  // Protobuf's own JSON libraries write ids in base64 too.
  void read(HexId& id) {
    const std::string_view text = json_.string();
    id.bytes = from_hex(text).value_or(from_base64(text));
  }

  void read(double& value) {
    const std::optional<double> real = read_real(digits());
    if (!real) json_.fail("expected a number");
    value = *real;
  }

  template <class T>
  void read(std::optional<T>& value) {
    read(value.emplace());
  }

  template <class T>
  void read(std::vector<T>& values) {
    json_.array([&] { read_element(values, [&](T& element) { read(element); }); });
  }

  // Any number may be in quotes, and may be spelled as `1e3` or `12.0`.
  template <class Integer>
  Integer integer() {
    const std::string_view text = digits();
    if (const std::optional<Integer> value = parse_integer<Integer>(text)) return *value;
    const std::optional<Weight> decimal = Weight::parse(text);
    const auto whole = decimal && decimal->is_whole() ? decimal->to_integer() : std::nullopt;
    if (!whole || !std::in_range<Integer>(*whole)) json_.fail("expected an integer that fits");
    return static_cast<Integer>(*whole);
  }

  std::string_view digits() {
    return json_.type() == JsonType::string ? json_.string() : json_.number();
  }

  // Of either alphabet.
  static std::string from_base64(std::string_view text) {
    return decode_base64(replace_all(replace_all(text, "-", "+"), "_", "/"));
  }

  JsonReader& json_;
  JsonFindings& findings_;
};

class JsonEncoder {
 public:
  explicit JsonEncoder(Output& output) : output_(output) {}

  void write_line(const ProfilesData& data) {
    write(data);
    output_.write(json_.take() + "\n");
  }

 private:
  template <class Message>
  void write(const Message& message) {
    json_.begin_object();
    Message::for_each_field(message, [&](const FieldName& name, const auto& member) {
      if (is_default(member)) return;
      json_.key(name.key);
      write(member);
    });
    json_.end_object();
    drain(json_, output_);
  }

  void write(Index value) { json_.integer(value); }
  void write(int64_t value) { json_.string(std::to_string(value)); }
  void write(uint64_t value) { json_.string(std::to_string(value)); }
  void write(UnixNano time) { write(static_cast<uint64_t>(time)); }
  void write(bool value) { json_.boolean(value); }
  void write(const std::string& text) { json_.string(text); }
  void write(const Bytes& value) { json_.string(encode_base64(value.bytes)); }
  void write(const HexId& id) { json_.string(to_hex(id.bytes)); }

  void write(double value) {
    std::isfinite(value) ? json_.number(value) : json_.string(spell_real(value));
  }

  template <class T>
  void write(const std::optional<T>& value) {
    write(*value);
  }

  template <class T>
  void write(const std::vector<T>& values) {
    json_.begin_array();
    for (const T& value : values) write(value);
    json_.end_array();
  }

  template <class T>
  static bool is_default(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      return value == T{};
    } else if constexpr (requires { value.has_value(); }) {
      return !value.has_value();
    } else if constexpr (requires { value.empty(); }) {
      return value.empty();
    } else if constexpr (std::is_same_v<T, HexId>) {
      return value.bytes.empty();
    } else {
      bool are_all = true;
      T::for_each_field(
          value, [&](const FieldName&, const auto& member) { are_all &= is_default(member); });
      return are_all;
    }
  }

  Output& output_;
  JsonWriter json_;
};

}  // namespace

void decode_json(JsonReader& json, ProfilesData& data, JsonFindings& findings) {
  JsonDecoder(json, findings).read(data);
}

void encode_json(const ProfilesData& data, Output& output) { JsonEncoder(output).write_line(data); }

}  // namespace flamekit::otlp
