#include "formats/interchange/otlp/tables.h"

#include <fmt/format.h>

#include "base/base64.h"
#include "formats/interchange/otlp/conventions.h"
#include "formats/shared/json/json_tags.h"

namespace flamekit::otlp {
namespace {

constexpr Reason kMissingEntry{Severity::warning, "missing-entry",
                               "the profile refers to an entry that its dictionary lacks",
                               "the weight was kept without it; save or copy the profile again"};
constexpr Reason kTooDeep{Severity::skipped, "too-deep",
                          "left out the deepest part of an attribute's value",
                          "flatten it to three levels of arrays and maps"};

// Arrays and maps become JSON.
class ValueSpeller {
 public:
  ValueSpeller(const Tables& tables, ReadContext& context) : tables_(tables), context_(context) {}

  template <int Levels>
  Label label(std::string_view key, const NestedValue<Levels>& value) const {
    const auto of_kind = [&](TagKind kind, std::string_view text) {
      context_.input.limits().check_name(text);
      return Label{std::string(key), std::string(text), kind};
    };
    if (value.text) return of_kind(TagKind::text, *value.text);
    if (value.text_index) return of_kind(TagKind::text, tables_.text(*value.text_index));
    if (value.bytes) return of_kind(TagKind::text, encode_base64(value.bytes->bytes));
    if (value.boolean) return of_kind(TagKind::boolean, *value.boolean ? "true" : "false");
    if (value.integer) return of_kind(TagKind::integer, std::to_string(*value.integer));
    if (value.real) return of_kind(TagKind::real, spell_real(*value.real));
    if (value.array) return of_kind(TagKind::json, json_of(*value.array));
    return of_kind(TagKind::json, value.map ? json_of(*value.map) : "null");
  }

  template <class Value>
  std::string_view key_of(const KeyValue<Value>& member) const {
    return member.key_index != 0 ? tables_.text(member.key_index) : member.key;
  }

 private:
  std::string json_of(const TooDeep& /*value*/) const {
    context_.diagnostics.report(kTooDeep, tables_.place());
    return "null";
  }

  template <class Value>
  std::string json_of(const List<Value>& array) const {
    JsonWriter json;
    json.begin_array();
    for (const Value& element : array.values) append(json, element);
    return json.end_array().take();
  }

  template <class Value>
  std::string json_of(const List<KeyValue<Value>>& map) const {
    JsonWriter json;
    json.begin_object();
    for (const KeyValue<Value>& member : map.values) append(json.key(key_of(member)), member.value);
    return json.end_object().take();
  }

  void append(JsonWriter& json, const auto& value) const {
    write_tag_value(json, label("", value).tag());
    context_.input.limits().check_name(json.text());
  }

  const Tables& tables_;
  ReadContext& context_;
};

}  // namespace

Tables::Tables(const DictionaryMessage& dictionary, Place place, ReadContext& context)
    : dictionary_(dictionary), place_(place), context_(context) {
  for (const std::string& entry : dictionary.strings) context.input.limits().check_name(entry);
  const ValueSpeller speller(*this, context);
  for (const Attribute& attribute : dictionary.attributes) {
    Label label = speller.label(text(attribute.key), attribute.value);
    label.unit = text(attribute.unit);
    labels_.push_back(counted(std::move(label)));
  }
}

Label Tables::label(const KeyValue<AnyValue>& attribute) const {
  const ValueSpeller speller(*this, context_);
  return counted(speller.label(speller.key_of(attribute), attribute.value));
}

// An attribute of a few bytes can refer to a long string, so labels may outgrow their file.
Label Tables::counted(Label label) const {
  label_bytes_ += label.key.size() + label.value.size() + label.unit.size();
  context_.input.limits().check_unpacked(0, label_bytes_);
  return label;
}

std::string_view Tables::value_among(const std::vector<Index>& attributes,
                                     std::string_view key) const {
  for (const Index index : attributes) {
    if (const Label& found = label(index); found.key == key) return found.value;
  }
  return {};
}

void Tables::report_missing(std::string_view noun, Index index) const {
  context_.diagnostics.report(kMissingEntry, place_, fmt::format("{} {}", noun, index));
}

}  // namespace flamekit::otlp
