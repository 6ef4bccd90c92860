// OpenTelemetry's profiles.proto, as far as flamekit uses it. Each message lists its fields once,
// in `for_each_field`, and that list serves to read and to write both protobuf and JSON.
//
// A field's C++ type gives its encoding. An `Index` points into a table of the Dictionary, in which
// entry 0 stands for none.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace flamekit::otlp {

using Index = int32_t;

enum class UnixNano : uint64_t {};  // a fixed64

// JSON spells these in base64, and the ids of traces and spans in hex.
struct Bytes {
  std::string bytes;
};
struct HexId {
  std::string bytes;
};

// The releases of opentelemetry-proto that numbered the fields differently. No file says its own.
enum class Release : uint8_t { before_1_8, v1_8, v1_9, current };

struct FieldName {
  uint32_t number_in(Release release) const {
    if (release == Release::v1_8 && number_in_1_8 != 0) return number_in_1_8;
    return release != Release::current && number_until_1_9 != 0 ? number_until_1_9 : number;
  }

  uint32_t number = 0;
  std::string_view key;  // in JSON

  // Where they differ.
  uint32_t number_until_1_9 = 0;
  uint32_t number_in_1_8 = 0;
  std::string_view key_in_1_8;
};

// A message whose start is worth keeping if the rest is cut off. Any other is whole or left out.
struct Container {};

// Adds an element to a repeated field, and has `fill` read it.
template <class T>
void read_element(std::vector<T>& elements, auto fill) {
  if constexpr (std::is_base_of_v<Container, T>) {
    fill(elements.emplace_back());
  } else {
    T element{};
    fill(element);
    elements.push_back(std::move(element));
  }
}

// The schema lets values nest without end. Here each level is a type of its own, so that no input
// can make the code recurse.
inline constexpr int kValueLevels = 3;

// Stands for an array or a map below the last level.
struct TooDeep {
  static void for_each_field(auto& /*self*/, auto /*visit*/) {}
};

template <class Element>
struct List {
  std::vector<Element> values;

  static void for_each_field(auto& self, auto visit) { visit(FieldName{1, "values"}, self.values); }
};

template <class Value>
struct KeyValue {
  std::string key;
  Value value;
  Index key_index = 0;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "key"}, self.key);
    visit(FieldName{2, "value"}, self.value);
    visit(FieldName{3, "keyStrindex"}, self.key_index);
  }
};

// At most one member is set.
template <int Levels>
struct NestedValue {
  using Inner = NestedValue<Levels - 1>;

  std::optional<std::string> text;
  std::optional<bool> boolean;
  std::optional<int64_t> integer;
  std::optional<double> real;
  std::optional<std::conditional_t<Levels == 0, TooDeep, List<Inner>>> array;
  std::optional<std::conditional_t<Levels == 0, TooDeep, List<KeyValue<Inner>>>> map;
  std::optional<Bytes> bytes;
  std::optional<Index> text_index;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "stringValue"}, self.text);
    visit(FieldName{2, "boolValue"}, self.boolean);
    visit(FieldName{3, "intValue"}, self.integer);
    visit(FieldName{4, "doubleValue"}, self.real);
    visit(FieldName{5, "arrayValue"}, self.array);
    visit(FieldName{6, "kvlistValue"}, self.map);
    visit(FieldName{7, "bytesValue"}, self.bytes);
    visit(FieldName{8, "stringValueStrindex"}, self.text_index);
  }
};

using AnyValue = NestedValue<kValueLevels>;

struct Attribute {
  Index key = 0;
  AnyValue value;
  Index unit = 0;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "keyStrindex"}, self.key);
    visit(FieldName{2, "value"}, self.value);
    visit(FieldName{3, "unitStrindex"}, self.unit);
  }
};

struct MappingMessage {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t file_offset = 0;
  Index path = 0;
  std::vector<Index> attributes;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "memoryStart"}, self.start);
    visit(FieldName{2, "memoryLimit"}, self.end);
    visit(FieldName{3, "fileOffset"}, self.file_offset);
    visit(FieldName{4, "filenameStrindex"}, self.path);
    visit(FieldName{5, "attributeIndices"}, self.attributes);
  }
};

struct Line {
  Index function = 0;
  int64_t line = 0;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "functionIndex"}, self.function);
    visit(FieldName{2, "line"}, self.line);
  }
};

struct Location {
  Index mapping = 0;
  uint64_t address = 0;
  std::vector<Line> lines;  // each is inlined into the next
  std::vector<Index> attributes;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "mappingIndex"}, self.mapping);
    visit(FieldName{2, "address"}, self.address);
    visit(FieldName{.number = 3, .key = "lines", .key_in_1_8 = "line"}, self.lines);
    visit(FieldName{4, "attributeIndices"}, self.attributes);
  }
};

struct FunctionMessage {
  Index name = 0;
  Index system_name = 0;
  Index file = 0;
  int64_t first_line = 0;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "nameStrindex"}, self.name);
    visit(FieldName{2, "systemNameStrindex"}, self.system_name);
    visit(FieldName{3, "filenameStrindex"}, self.file);
    visit(FieldName{4, "startLine"}, self.first_line);
  }
};

struct Link {
  static constexpr size_t kTraceBytes = 16;
  static constexpr size_t kSpanBytes = 8;

  HexId trace;
  HexId span;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "traceId"}, self.trace);
    visit(FieldName{2, "spanId"}, self.span);
  }
};

struct StackMessage {
  std::vector<Index> locations;  // leaf first

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "locationIndices"}, self.locations);
  }
};

struct DictionaryMessage : Container {
  std::vector<MappingMessage> mappings;
  std::vector<Location> locations;
  std::vector<FunctionMessage> functions;
  std::vector<Link> links;
  std::vector<std::string> strings;
  std::vector<Attribute> attributes;
  std::vector<StackMessage> stacks;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "mappingTable"}, self.mappings);
    visit(FieldName{2, "locationTable"}, self.locations);
    visit(FieldName{3, "functionTable"}, self.functions);
    visit(FieldName{4, "linkTable"}, self.links);
    visit(FieldName{5, "stringTable"}, self.strings);
    visit(FieldName{6, "attributeTable"}, self.attributes);
    visit(FieldName{7, "stackTable"}, self.stacks);
  }
};

struct ValueType {
  Index type = 0;
  Index unit = 0;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "typeStrindex"}, self.type);
    visit(FieldName{2, "unitStrindex"}, self.unit);
  }
};

// All that was seen with one stack, attributes and link. It has values, or times that count 1 each,
// or as many of one as of the other.
struct SampleMessage {
  size_t observations() const { return values.empty() ? times.size() : values.size(); }

  Index stack = 0;
  std::vector<Index> attributes;
  Index link = 0;
  std::vector<int64_t> values;
  std::vector<UnixNano> times;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "stackIndex"}, self.stack);
    visit(FieldName{.number = 2, .key = "attributeIndices", .number_until_1_9 = 3},
          self.attributes);
    visit(FieldName{.number = 3, .key = "linkIndex", .number_until_1_9 = 4}, self.link);
    visit(FieldName{.number = 4, .key = "values", .number_until_1_9 = 2}, self.values);
    visit(FieldName{5, "timestampsUnixNano"}, self.times);
  }
};

struct ProfileMessage : Container {
  ValueType sample_type;
  std::vector<SampleMessage> samples;
  UnixNano time{};
  uint64_t duration = 0;
  ValueType period_type;
  int64_t period = 0;
  std::vector<Index> attributes;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "sampleType"}, self.sample_type);
    visit(FieldName{.number = 2, .key = "samples", .key_in_1_8 = "sample"}, self.samples);
    visit(FieldName{3, "timeUnixNano"}, self.time);
    visit(FieldName{4, "durationNano"}, self.duration);
    visit(FieldName{5, "periodType"}, self.period_type);
    visit(FieldName{6, "period"}, self.period);
    visit(FieldName{.number = 11, .key = "attributeIndices", .number_in_1_8 = 12}, self.attributes);
  }
};

struct Scope {
  std::string name;
  std::string version;
  std::vector<KeyValue<AnyValue>> attributes;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "name"}, self.name);
    visit(FieldName{2, "version"}, self.version);
    visit(FieldName{3, "attributes"}, self.attributes);
  }
};

struct ScopeProfiles : Container {
  Scope scope;
  std::vector<ProfileMessage> profiles;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "scope"}, self.scope);
    visit(FieldName{2, "profiles"}, self.profiles);
  }
};

struct Resource {
  std::vector<KeyValue<AnyValue>> attributes;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "attributes"}, self.attributes);
  }
};

struct ResourceProfiles : Container {
  Resource resource;
  std::vector<ScopeProfiles> scopes;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "resource"}, self.resource);
    visit(FieldName{2, "scopeProfiles"}, self.scopes);
  }
};

// A file, and equally the body of a request to export.
struct ProfilesData : Container {
  std::vector<ResourceProfiles> resources;
  DictionaryMessage dictionary;

  static void for_each_field(auto& self, auto visit) {
    visit(FieldName{1, "resourceProfiles"}, self.resources);
    visit(FieldName{2, "dictionary"}, self.dictionary);
  }
};

}  // namespace flamekit::otlp
