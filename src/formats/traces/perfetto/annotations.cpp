#include "formats/traces/perfetto/annotations.h"

#include <fmt/format.h>

#include "formats/shared/json/json_tags.h"
#include "formats/traces/perfetto/fields.h"

namespace flamekit::perfetto {
namespace {

// Deeper values read as "…", which also bounds the recursion.
constexpr int kMostDepth = 24;

struct Value {
  std::string text = "null";
  TagKind kind = TagKind::json;
};

Value boolean_value(const Field& field) {
  return {field.value != 0 ? "true" : "false", TagKind::boolean};
}
Value signed_value(const Field& field) {
  return {std::to_string(field.signed_value()), TagKind::integer};
}
Value real_value(const Field& field) { return {fmt::format("{}", field.real()), TagKind::real}; }
Value text_value(std::string_view text) { return {std::string(text), TagKind::text}; }

std::string_view annotation_name(Message message, const Sequence& sequence) {
  const auto name = message.find(annotation::kName);
  return name ? name->bytes
              : sequence.text(interned::kAnnotationName, message.integer(annotation::kNameId));
}

// Collects the members of a dictionary, or the elements of an array.
class Container {
 public:
  explicit Container(bool is_array) : is_array_(is_array) {
    is_array ? json_.begin_array() : json_.begin_object();
  }

  void add(std::string_view key, const Value& value) {
    if (!is_array_) json_.key(key);
    write_tag_value(json_, {{}, value.text, value.kind});
  }

  Value finish() { return {(is_array_ ? json_.end_array() : json_.end_object()).take()}; }

 private:
  bool is_array_;
  JsonWriter json_;
};

// NOLINTBEGIN(misc-no-recursion): the depth is bounded

// The older spelling, which lists a dictionary's keys apart from its values.
Value read_nested_value(Message message, int depth) {
  if (depth > kMostDepth) return text_value("…");
  std::vector<std::string_view> keys;
  std::vector<Message> children;
  for (const Field& field : message) {
    switch (field.number) {
      case nested_value::kSigned: return signed_value(field);
      case nested_value::kReal: return real_value(field);
      case nested_value::kBoolean: return boolean_value(field);
      case nested_value::kText: return text_value(field.bytes);
      case nested_value::kKey: keys.push_back(field.bytes); break;
      case nested_value::kMember:
      case nested_value::kElement: children.emplace_back(field); break;
      default: break;
    }
  }
  constexpr uint64_t kArrayType = 2;
  Container container(message.integer(nested_value::kType) == kArrayType);
  keys.resize(children.size());
  for (size_t i = 0; i < children.size(); ++i) {
    container.add(keys[i], read_nested_value(children[i], depth + 1));
  }
  return container.finish();
}

Value read_value(Message message, const Sequence& sequence, int depth) {
  if (depth > kMostDepth) return text_value("…");
  std::optional<Container> container;
  for (const Field& field : message) {
    switch (field.number) {
      case annotation::kBoolean: return boolean_value(field);
      case annotation::kUnsigned: return {std::to_string(field.value), TagKind::integer};
      case annotation::kSigned: return signed_value(field);
      case annotation::kReal: return real_value(field);
      case annotation::kText: return text_value(field.bytes);
      case annotation::kTextId:
        return text_value(sequence.text(interned::kAnnotationText, field.value));
      case annotation::kPointer: return text_value(fmt::format("{:#x}", field.value));
      case annotation::kJson: return {std::string(field.bytes)};
      case annotation::kNested: return read_nested_value(Message(field), depth);
      case annotation::kMember:
      case annotation::kElement:
        if (!container) container.emplace(field.number == annotation::kElement);
        container->add(annotation_name(Message(field), sequence),
                       read_value(Message(field), sequence, depth + 1));
        break;
      default: break;
    }
  }
  return container ? container->finish() : Value{};
}
// NOLINTEND(misc-no-recursion)

std::string describe_location(Message location) {
  std::string place(location.text(source_location::kFile));
  const uint64_t line = location.integer(source_location::kLine);
  if (line != 0) place += fmt::format(":{}", line);
  const std::string_view function = location.text(source_location::kFunction);
  return function.empty() ? place : fmt::format("{} ({})", function, place);
}

}  // namespace

Annotation read_annotation(Message message, const Sequence& sequence) {
  Value value = read_value(message, sequence, 0);
  return {annotation_name(message, sequence), std::move(value.text), value.kind};
}

bool is_argument(const Field& field) {
  using namespace track_event;
  return field.number == kAnnotation || field.number == kTask || field.number == kLogMessage ||
         field.number == kSourceLocation || field.number == kSourceLocationId;
}

TagSetId add_argument(TagMaker& tags, TagSetId rest, const Field& field, const Sequence& sequence) {
  const Message message(field);
  const auto location = [&](uint64_t id) {
    return describe_location(sequence.message(interned::kSourceLocation, id));
  };
  switch (field.number) {
    case track_event::kTask:
      return tags.tag(
          rest, {"posted_from", location(message.integer(task_execution::kSourceLocationId))});
    case track_event::kLogMessage:
      return tags.tag(rest, {"message", sequence.text(interned::kLogMessage,
                                                      message.integer(log_message::kBodyId))});
    case track_event::kSourceLocation:
      return tags.tag(rest, {"source", describe_location(message)});
    case track_event::kSourceLocationId: return tags.tag(rest, {"source", location(field.value)});
    default: {
      const Annotation read = read_annotation(message, sequence);
      return tags.tag(rest, {read.name, read.value, read.kind});
    }
  }
}

}  // namespace flamekit::perfetto
