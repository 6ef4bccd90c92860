#include "formats/runtimes/jfr/metadata.h"

#include "base/text.h"
#include "formats/runtimes/jfr/encoding.h"

namespace flamekit::jfr {
namespace {

// The JDK's own types nest two deep. This stops one that holds itself.
constexpr size_t kMostNesting = 16;

Type::Kind kind_named(std::string_view name) {
  using Kind = Type::Kind;
  if (name == "int" || name == "long" || name == "short" || name == "char") return Kind::varint;
  if (name == "boolean" || name == "byte") return Kind::byte;
  if (name == "float") return Kind::float32;
  if (name == "double") return Kind::float64;
  return name == "java.lang.String" ? Kind::text : Kind::record;
}

bool is_varint(Shape shape) { return shape.is_key || shape.type->kind == Type::Kind::varint; }

// Skips one element, unless it is a record whose fields have to be looked at one by one.
bool skip_plain(ByteReader& bytes, Shape shape) {
  switch (shape.is_key ? Type::Kind::varint : shape.type->kind) {
    case Type::Kind::varint: read_varint(bytes); break;
    case Type::Kind::byte: bytes.bytes(1); break;
    case Type::Kind::float32: bytes.bytes(4); break;
    case Type::Kind::float64: bytes.bytes(8); break;
    case Type::Kind::text: skip_text(bytes); break;
    case Type::Kind::record:
      if (!shape.type->has_only_varints) return false;
      for (size_t left = shape.type->fields.size(); left > 0; --left) read_varint(bytes);
  }
  return true;
}

}  // namespace

// The metadata is a tree like XML's, in which a `class` is followed by its `field`s.
struct Metadata::Element {
  std::string_view tag;
  std::string_view name;
  std::optional<uint64_t> id;
  std::optional<uint64_t> field_type;
  Shape shape;
  uint64_t children = 0;
};

Metadata::Metadata(ByteReader event) {
  for (int i = 0; i < 3; ++i) read_varint(event);  // its time, duration and serial number
  for (uint64_t left = read_varint(event); left > 0; --left) texts_.push_back(read_text(event));

  std::map<uint64_t, std::vector<Element>> fields;
  std::optional<uint64_t> owner;
  for (uint64_t left = 1; left > 0; --left) {
    const Element element = read_element(event);
    if (element.children > event.size()) event.fail("the metadata has too many elements");
    left += element.children;
    if (element.tag == "class" && element.id) {
      owner = element.id;
      types_[*owner] = {*owner, element.name, kind_named(element.name)};
    } else if (element.tag == "field" && owner) {
      fields[*owner].push_back(element);
    }
  }
  for (auto& [id, list] : fields) types_[id].fields.resize(list.size());
  for (auto& [id, list] : fields) link_fields(types_[id], list, event);
}

Metadata::Element Metadata::read_element(ByteReader& event) const {
  const auto text = [&]() -> std::string_view {
    const uint64_t index = read_varint(event);
    if (index >= texts_.size()) event.fail("a string's index is out of range");
    return texts_[index];
  };
  Element element{.tag = text()};
  for (uint64_t left = read_varint(event); left > 0; --left) {
    const std::string_view attribute = text();
    const std::string_view value = text();
    if (attribute == "name") element.name = value;
    if (attribute == "id") element.id = parse_integer<uint64_t>(value);
    if (attribute == "class") element.field_type = parse_integer<uint64_t>(value);
    if (attribute == "constantPool") element.shape.is_key = value == "true";
    if (attribute == "dimension") element.shape.is_array = value != "0";
  }
  element.children = read_varint(event);
  return element;
}

void Metadata::link_fields(Type& type, const std::vector<Element>& fields,
                           const ByteReader& event) const {
  type.has_only_varints = true;
  for (size_t i = 0; i < fields.size(); ++i) {
    Shape shape = fields[i].shape;
    shape.type = fields[i].field_type ? find(*fields[i].field_type) : nullptr;
    if (shape.type == nullptr) event.fail("a field is of no known type");
    if (!shape.is_key && shape.type->kind == Type::Kind::record && shape.type->fields.empty()) {
      event.fail("a field's type is empty");
    }
    type.fields[i] = {fields[i].name, shape};
    type.has_only_varints &= !shape.is_array && is_varint(shape);
  }
}

const Type* Metadata::find(uint64_t id) const {
  const auto found = types_.find(id);
  return found == types_.end() ? nullptr : &found->second;
}

void skip_value(ByteReader& bytes, Shape shape) {
  if (!shape.is_array && skip_plain(bytes, shape)) return;

  struct Open {
    Shape shape;
    uint64_t elements_left;
    size_t next_field;
  };
  std::array<Open, kMostNesting> open{};
  size_t depth = 0;
  const auto enter = [&](Shape inner) {
    if (depth == open.size()) bytes.fail("a value is nested too deeply");
    open[depth++] = {inner, inner.is_array ? read_varint(bytes) : 1, 0};
  };
  for (enter(shape); depth > 0;) {
    Open& top = open[depth - 1];
    if (top.elements_left == 0) {
      --depth;
    } else if (skip_plain(bytes, top.shape) || top.next_field == top.shape.type->fields.size()) {
      --top.elements_left;
      top.next_field = 0;
    } else {
      enter(top.shape.type->fields[top.next_field++].shape);
    }
  }
}

}  // namespace flamekit::jfr
