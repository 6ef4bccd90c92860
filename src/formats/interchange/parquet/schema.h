// A table's fields, and the tree in which Parquet spells them. Field numbers and constants here and
// in the folder's other files are those of parquet.thrift.
#pragma once

#include <vector>

#include "formats/interchange/parquet/thrift.h"

namespace flamekit::parquet {

enum class ValueType : uint8_t {
  boolean,
  integer,  // of 64 bits
  decimal,  // of 38 digits, with the places of a Weight: all that a Weight can be, exactly
  text,
};

enum class Shape : uint8_t {
  required,
  optional,
  list,
  map_keys,  // a map is two columns, and its values come next
  map_values,
};

// What one column holds. Lists and maps may be empty, but neither they nor their members are null.
struct Field {
  std::string_view name;
  ValueType type = ValueType::text;
  Shape shape = Shape::required;

  bool repeats() const { return shape != Shape::required && shape != Shape::optional; }
  int32_t physical_type() const;
  std::vector<std::string_view> path() const;
};

// The `SchemaElement`s, depth first.
std::vector<Struct> describe_schema(std::span<const Field> fields);

}  // namespace flamekit::parquet
