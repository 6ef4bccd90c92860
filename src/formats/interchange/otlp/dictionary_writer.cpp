#include "formats/interchange/otlp/dictionary_writer.h"

#include "base/unicode.h"
#include "formats/interchange/otlp/conventions.h"
#include "formats/shared/json/json_tags.h"

namespace flamekit::otlp {
namespace {

template <int Levels>
NestedValue<Levels> value_of(const TagInfo& tag);

// `json` is valid, and stands before an array, an object or a null.
template <int Levels>
NestedValue<Levels> structured_value(JsonReader json) {
  NestedValue<Levels> value;
  const auto next = [&] { return value_of<Levels - 1>(read_json_tag(json, "")); };
  if (json.type() == JsonType::array) {
    value.array.emplace();
    json.array([&] { value.array->values.push_back(next()); });
  } else if (json.type() == JsonType::object) {
    value.map.emplace();
    json.object(
        [&](std::string_view key) { value.map->values.push_back({valid_utf8(key), next()}); });
  }
  return value;
}

// What is not what its kind says, or is too large or too deep, stays text.
template <int Levels>
NestedValue<Levels> value_of(const TagInfo& tag) {
  if (tag.kind == TagKind::integer) {
    if (const auto number = parse_integer<int64_t>(tag.value)) return {.integer = number};
  } else if (tag.kind == TagKind::real) {
    if (const auto number = read_real(tag.value)) return {.real = number};
  } else if (tag.kind == TagKind::boolean) {
    if (tag.value == "true" || tag.value == "false") return {.boolean = tag.value == "true"};
  } else if (tag.kind == TagKind::json) {
    if (tag.value == "null") return {};
    if constexpr (Levels > 0) {
      JsonWriter checked;
      write_tag_value(checked, tag);
      if (starts_with_any(checked.text(), {"[", "{"}))
        return structured_value<Levels>(JsonReader(checked.text()));
    }
  }
  return {.text = valid_utf8(tag.value)};
}

}  // namespace

// Some decoders insist on ids of the right size, even in the empty link.
DictionaryWriter::DictionaryWriter() {
  DictionaryMessage::for_each_field(tables_,
                                    [](const FieldName&, auto& table) { table.resize(1); });
  tables_.links.front() = {{std::string(Link::kTraceBytes, '\0')},
                           {std::string(Link::kSpanBytes, '\0')}};
}

Index DictionaryWriter::text(std::string_view text) {
  const StringId id = strings_.find(text).value_or(kNo<StringId>);
  if (id != kNo<StringId>) return static_cast<Index>(id);
  std::string valid = valid_utf8(text);
  const uint32_t index = index_of(strings_.intern(valid));
  if (index == tables_.strings.size()) tables_.strings.push_back(std::move(valid));
  return static_cast<Index>(index);
}

Index DictionaryWriter::attribute(const TagInfo& tag) {
  return add_to(tables_.attributes, attributes_,
                {text(tag.name), value_of<kValueLevels>(tag), text(tag.unit)});
}

KeyValue<AnyValue> plain_attribute(const TagInfo& tag) {
  return {valid_utf8(tag.name), value_of<kValueLevels>(tag)};
}

}  // namespace flamekit::otlp
