#include "record/runtimes/ruby/objects.h"

namespace flamekit::runtimes::ruby {
namespace {

enum class Type : uint8_t { klass = 2, module = 3, string = 5, array = 7, memo = 0x1a };

Type type_in(uint64_t flags) { return static_cast<Type>(flags & 0x1f); }

constexpr uint64_t kLength = 16;          // of a string or an array, or else its first bytes
constexpr uint64_t kClassExtra = 32;      // rb_classext_t, which follows the class
constexpr uint64_t kMostVariables = 256;  // of a class, among which its name is looked for

struct Shape {
  uint64_t edges;
  uint64_t variable;
  uint32_t variable_count;
  uint32_t capacity;
  uint8_t type;
  uint32_t parent;
};
constexpr uint32_t kNoShape = UINT32_MAX;

}  // namespace

bool Objects::is(uint64_t object, Memo kind) const {
  const uint64_t flags = flags_of(object);
  return type_in(flags) == Type::memo && static_cast<Memo>(flags >> 12 & 0xf) == kind;
}

bool Objects::is_module(uint64_t object) const {
  const Type type = type_in(flags_of(object));
  return type == Type::klass || type == Type::module;
}

std::string Objects::text(uint64_t string) const {
  constexpr uint64_t kLiesApart = 1 << 13;
  constexpr uint64_t kBytes = 24;
  constexpr uint64_t kMostBytes = 4096;
  const uint64_t flags = flags_of(string);
  if (type_in(flags) != Type::string) return {};
  const bool lies_apart = (flags & kLiesApart) != 0;
  if (!lies_apart && layout_.has_fixed_slots) {
    return memory_.bytes(string + kLength, flags >> 14 & 0x1f).value_or("");
  }
  const uint64_t size = std::min(word(string + kLength), kMostBytes);
  return memory_.bytes(lies_apart ? word(string + kBytes) : string + kBytes, size).value_or("");
}

uint64_t Objects::element(uint64_t array, uint64_t index) const {
  constexpr uint64_t kIsEmbedded = 1 << 13;
  constexpr uint64_t kElements = 32;
  const uint64_t flags = flags_of(array);
  if (type_in(flags) != Type::array) return 0;
  if ((flags & kIsEmbedded) != 0) {
    const uint64_t size = flags >> 15 & (layout_.has_fixed_slots ? 0x3 : 0x7f);
    return index < size ? word(array + kLength + index * kWord) : 0;
  }
  return index < word(array + kLength) ? word(word(array + kElements) + index * kWord) : 0;
}

// The table is an array of chunks, each of which has a string and a symbol for each of its IDs.
std::string Objects::name_of_id(uint64_t id) const {
  constexpr uint64_t kIdsInChunk = 512;
  // An operator's ID is its small number. The others have four bits of flags under theirs.
  const uint64_t serial = id < kIdsInChunk ? id : id >> 4;
  const uint64_t chunk = element(word(vm_.symbols + kSymbolsById), serial / kIdsInChunk);
  return text(element(chunk, serial % kIdsInChunk * 2));
}

std::string Objects::method_prefix(uint64_t owner) const {
  constexpr uint64_t kAttached = 96;
  constexpr uint64_t kClassPath = 120;
  const uint64_t flags = flags_of(owner);
  const bool is_singleton = type_in(flags) == Type::klass && (flags & layout_.singleton_flag) != 0;
  if (is_singleton) owner = class_field(owner, "__attached__", kAttached);
  const std::string name = text(class_field(owner, "__classpath__", kClassPath));
  // A name within an anonymous module has an address in it, which differs from run to run.
  if (name.empty() || name.starts_with("#<")) return {};
  return name + (is_singleton ? '.' : '#');
}

uint64_t Objects::class_field(uint64_t module, std::string_view variable, uint64_t member) const {
  if (!is_module(module)) return 0;
  switch (layout_.class_fields) {
    case ClassFields::in_table: return variable_in_table(module, variable);
    case ClassFields::by_shape: return variable_by_shape(module, variable);
    case ClassFields::in_members: break;
  }
  return word(module + kClassExtra + member);
}

uint64_t Objects::variable_in_table(uint64_t module, std::string_view name) const {
  constexpr uint64_t kExtraPointer = 24;
  constexpr uint64_t kDeleted = UINT64_MAX;
  struct Entries {
    uint64_t first, end, address;
  };
  struct Entry {
    uint64_t hash, key, value;
  };
  const uint64_t table = word(word(module + kExtraPointer) + kWord);
  const Entries entries = memory_.read<Entries>(table + 4 * kWord).value_or(Entries{});
  for (uint64_t i = entries.first; i < entries.end && i - entries.first < kMostVariables; ++i) {
    const auto entry = memory_.read<Entry>(entries.address + i * sizeof(Entry));
    if (entry && entry->hash != kDeleted && name_of_id(entry->key) == name) return entry->value;
  }
  return 0;
}

// Each shape adds one variable to its parent's.
uint64_t Objects::variable_by_shape(uint64_t module, std::string_view name) const {
  const uint64_t shapes = find_shapes();
  auto id = static_cast<uint32_t>(flags_of(module) >> 32);
  for (uint64_t i = 0; shapes != 0 && id != kNoShape && i < kMostVariables; ++i) {
    const auto shape = memory_.read<Shape>(shapes + id * sizeof(Shape));
    if (!shape) break;
    if (name_of_id(shape->variable) == name) {
      return word(word(module + kClassExtra) + (shape->variable_count - 1) * kWord);
    }
    id = shape->parent;
  }
  return 0;
}

// Behind its locks, the VM points to its array of shapes, and then to the first, which is the root.
uint64_t Objects::find_shapes() const {
  for (uint64_t at = vm_.address + 320; at < vm_.address + 512; at += kWord) {
    const uint64_t shapes = word(at);
    if (shapes == 0 || shapes != word(at + kWord)) continue;
    const auto root = memory_.read<Shape>(shapes);
    if (root && root->parent == kNoShape) return shapes;
  }
  return 0;
}

}  // namespace flamekit::runtimes::ruby
