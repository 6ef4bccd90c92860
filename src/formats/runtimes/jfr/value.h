// A value in a chunk, decoded only as far as it is asked about.
//
// Producers differ in their fields, so a value can be missing: a field that its type lacks, a null,
// or a key that its pool lacks. It then reads as zero, as no text, and as having no fields.
#pragma once

#include <optional>
#include <string>

#include "base/hash.h"
#include "formats/runtimes/jfr/encoding.h"
#include "formats/runtimes/jfr/metadata.h"

namespace flamekit::jfr {

// The constants of a chunk, by their type's id and their key.
using Pools = HashMap<std::tuple<uint64_t, uint64_t>, ByteReader>;

// Any function but `exists` can throw Damage.
class Value {
 public:
  Value() = default;

  // The value at the start of `bytes`.
  Value(const Pools& pools, Shape shape, ByteReader bytes)
      : pools_(&pools), shape_(shape), bytes_(bytes) {}

  bool exists() const { return shape_.type != nullptr; }
  uint64_t offset() const { return bytes_.offset(); }

  // What a pooled value is known by in its chunk.
  std::optional<uint64_t> key() const;

  // The entry that a key stands for. The functions below look it up themselves.
  Value resolved() const;

  Value operator[](std::string_view field) const;
  int64_t integer() const;
  std::string text() const;

  // Calls `visit(element, spelling)` for each element of an array. Equal spellings are equal
  // values.
  template <class Visit>
  void for_each(Visit visit) const {
    if (!shape_.is_array) return;
    const Shape shape{shape_.type, shape_.is_key};
    ByteReader rest = bytes_;
    for (uint64_t left = read_varint(rest); left > 0; --left) {
      const ByteReader start = rest;
      skip_value(rest, shape);
      visit(Value(*pools_, shape, start), start.rest().substr(0, start.size() - rest.size()));
    }
  }

 private:
  bool is(Type::Kind kind) const {
    return exists() && !shape_.is_array && shape_.type->kind == kind;
  }
  Value entry(uint64_t key) const;

  const Pools* pools_ = nullptr;
  Shape shape_;
  ByteReader bytes_{std::string_view()};
};

}  // namespace flamekit::jfr
