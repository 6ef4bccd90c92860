// A decoded event and its fields. Both are valid only until the next event is read.
//
// A trace's metadata can give any field any type, so a field that is missing or of another type
// reads as empty.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "base/json_writer.h"
#include "formats/reader.h"
#include "formats/traces/ctf/decoder/babeltrace.h"

namespace flamekit::ctf {

using FieldNames = std::initializer_list<std::string_view>;

class Field {
 public:
  Field(const bt::Library& library, const bt_field* field);

  explicit operator bool() const { return field_ != nullptr; }

  Field operator[](const char* member) const;

  // Of an array.
  uint64_t size() const;
  Field element(uint64_t index) const {
    return {*bt_, bt_->field_array_borrow_element_field_by_index_const(field_, index)};
  }

  // The same 64 bits, whether or not the field has a sign.
  std::optional<uint64_t> bits() const;
  std::optional<int64_t> integer() const;

  std::string_view text() const;

  // Of a blob or an array of bytes.
  std::string hex() const;

  // Adds the members of a structure to `tags`, but for those named.
  TagSetId add_members(TagMaker& maker, TagSetId tags, FieldNames except = {}) const;

 private:
  bool is(bt_field_class_type type) const { return bt_field_class_type_is(type_, type) == BT_TRUE; }

  template <class Visit>
  void for_each_member(Visit visit) const;

  std::optional<std::string_view> label() const;
  std::optional<std::string> digits() const;
  TagSetId add_as_tag(TagMaker& maker, TagSetId tags, std::string_view name) const;
  void write(JsonWriter& json, int depth) const;

  const bt::Library* bt_;
  const bt_field* field_;
  bt_field_class_type type_;  // zero, which is no type, for a missing field
};

class Event {
 public:
  Event(const bt::Library& library, const bt_message* message, Nanoseconds time);

  std::string_view name() const;
  Nanoseconds time() const { return time_; }  // `kNoTime` in a stream without a clock

  Field payload() const { return {bt_, bt_.event_borrow_payload_field_const(event_)}; }
  Field operator[](const char* member) const { return payload()[member]; }
  Field context() const { return {bt_, bt_.event_borrow_common_context_field_const(event_)}; }
  Field packet_context() const;

  // By LTTng's names for them. `kUnknownTaskId` if the trace does not say.
  int64_t pid() const;
  int64_t tid() const;
  std::string_view thread_name() const { return context()["procname"].text(); }

  // The payload, but for the members named, and the contexts, but for the thread.
  TagSetId tags(ReadContext& reading, FieldNames except = {}) const;

 private:
  std::optional<int64_t> task_id(const char* in_namespace, const char* global) const;

  const bt::Library& bt_;
  const bt_event* event_;
  Nanoseconds time_;
};

}  // namespace flamekit::ctf
