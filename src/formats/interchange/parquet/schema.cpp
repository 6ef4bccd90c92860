#include "formats/interchange/parquet/schema.h"

#include <algorithm>

#include "model/weight.h"

namespace flamekit::parquet {
namespace {

enum class Repetition : int32_t { required, optional, repeated };

// Old readers look at the first, and new ones at the second.
struct Annotation {
  int32_t converted_type;
  int logical_type;
};

constexpr Annotation kString{0, 1};
constexpr Annotation kMap{1, 2};
constexpr Annotation kList{3, 3};
constexpr Annotation kDecimal{5, 5};

Struct group(std::string_view name, Repetition repetition, int32_t children) {
  return Struct().i32(3, static_cast<int32_t>(repetition)).binary(4, name).i32(5, children);
}

Struct annotated(Struct element, Annotation annotation) {
  return element.i32(6, annotation.converted_type)
      .nested(10, Struct().nested(annotation.logical_type, {}));
}

Struct leaf(const Field& field) {
  constexpr int32_t kDigits = 38;
  const auto repetition =
      field.shape == Shape::optional ? Repetition::optional : Repetition::required;
  Struct element;
  element.i32(1, field.physical_type());
  if (field.type == ValueType::decimal) element.i32(2, sizeof(Int128));
  element.i32(3, static_cast<int32_t>(repetition)).binary(4, field.path().back());
  if (field.type == ValueType::text) return annotated(element, kString);
  if (field.type != ValueType::decimal) return element;

  const Struct decimal = Struct().i32(1, Weight::kPlaces).i32(2, kDigits);
  return element.i32(6, kDecimal.converted_type)
      .i32(7, Weight::kPlaces)
      .i32(8, kDigits)
      .nested(10, Struct().nested(kDecimal.logical_type, decimal));
}

}  // namespace

int32_t Field::physical_type() const {
  switch (type) {
    case ValueType::boolean: return 0;  // BOOLEAN
    case ValueType::integer: return 2;  // INT64
    case ValueType::decimal: return 7;  // FIXED_LEN_BYTE_ARRAY
    case ValueType::text: break;
  }
  return 6;  // BYTE_ARRAY
}

std::vector<std::string_view> Field::path() const {
  switch (shape) {
    case Shape::list: return {name, "list", "element"};
    case Shape::map_keys: return {name, "key_value", "key"};
    case Shape::map_values: return {name, "key_value", "value"};
    default: return {name};
  }
}

std::vector<Struct> describe_schema(std::span<const Field> fields) {
  const auto children =
      std::ssize(fields) - std::ranges::count(fields, Shape::map_values, &Field::shape);
  std::vector<Struct> elements{Struct().binary(4, "schema").i32(5, static_cast<int32_t>(children))};
  for (const Field& field : fields) {
    if (field.shape == Shape::list || field.shape == Shape::map_keys) {
      const bool is_list = field.shape == Shape::list;
      elements.push_back(
          annotated(group(field.name, Repetition::required, 1), is_list ? kList : kMap));
      elements.push_back(group(field.path()[1], Repetition::repeated, is_list ? 1 : 2));
    }
    elements.push_back(leaf(field));
  }
  return elements;
}

}  // namespace flamekit::parquet
