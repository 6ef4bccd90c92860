// The types that a chunk declares. Nothing in a chunk can be decoded without them.
//
// A value of any type that a field holds takes at least one byte, so no count in the file can make
// a loop outlast the bytes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace flamekit::jfr {

struct Type;

// How one value lies in the bytes.
struct Shape {
  const Type* type = nullptr;
  bool is_key = false;  // of an entry in the type's pool
  bool is_array = false;
};

struct Field {
  std::string_view name;
  Shape shape;
};

struct Type {
  enum class Kind : uint8_t { record, varint, byte, float32, float64, text };

  uint64_t id = 0;
  std::string_view name;
  Kind kind = Kind::record;
  std::vector<Field> fields;
  bool has_only_varints = false;
};

class Metadata {
 public:
  // From the fields of a metadata event. Throws Damage.
  explicit Metadata(ByteReader event);
  Metadata(const Metadata&) = delete;
  Metadata& operator=(const Metadata&) = delete;

  // Null if there is none.
  const Type* find(uint64_t id) const;

 private:
  struct Element;

  Element read_element(ByteReader& event) const;
  void link_fields(Type& type, const std::vector<Element>& fields, const ByteReader& event) const;

  std::vector<std::string> texts_;
  std::map<uint64_t, Type> types_;
};

// Moves past one value. Throws Damage.
void skip_value(ByteReader& bytes, Shape shape);

}  // namespace flamekit::jfr
