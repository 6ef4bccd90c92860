#include "formats/traces/ctf/decoder/event.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace flamekit::ctf {

Field::Field(const bt::Library& library, const bt_field* field)
    : bt_(&library),
      field_(field),
      type_(field == nullptr ? bt_field_class_type{} : library.field_get_class_type(field)) {
  while (is(BT_FIELD_CLASS_TYPE_VARIANT) || is(BT_FIELD_CLASS_TYPE_OPTION)) {
    field_ = is(BT_FIELD_CLASS_TYPE_OPTION)
                 ? library.field_option_borrow_field_const(field_)
                 : library.field_variant_borrow_selected_option_field_const(field_);
    type_ = field_ == nullptr ? bt_field_class_type{} : library.field_get_class_type(field_);
  }
}

Field Field::operator[](const char* member) const {
  return {*bt_, is(BT_FIELD_CLASS_TYPE_STRUCTURE)
                    ? bt_->field_structure_borrow_member_field_by_name_const(field_, member)
                    : nullptr};
}

uint64_t Field::size() const {
  return is(BT_FIELD_CLASS_TYPE_ARRAY) ? bt_->field_array_get_length(field_) : 0;
}

std::optional<uint64_t> Field::bits() const {
  if (is(BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
    return bt_->field_integer_unsigned_get_value(field_);
  if (is(BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
    return static_cast<uint64_t>(bt_->field_integer_signed_get_value(field_));
  if (is(BT_FIELD_CLASS_TYPE_BIT_ARRAY)) return bt_->field_bit_array_get_value_as_integer(field_);
  if (is(BT_FIELD_CLASS_TYPE_BOOL)) return bt_->field_bool_get_value(field_) == BT_FALSE ? 0 : 1;
  return std::nullopt;
}

std::optional<int64_t> Field::integer() const {
  const std::optional<uint64_t> value = bits();
  return value ? std::optional(static_cast<int64_t>(*value)) : std::nullopt;
}

std::string_view Field::text() const {
  if (!is(BT_FIELD_CLASS_TYPE_STRING) || bt_->field_string_get_length(field_) == 0) return {};
  return bt_->field_string_get_value(field_);
}

std::string Field::hex() const {
  std::string text;
  const auto add = [&](uint64_t byte) { text += fmt::format("{:02x}", byte & 0xff); };
  if (is(bt::Library::kBlobType)) {
    std::ranges::for_each(
        std::span(bt_->field_blob_get_data_const(field_), bt_->field_blob_get_length(field_)), add);
  }
  for (uint64_t i = 0; i < size(); ++i) add(element(i).bits().value_or(0));
  return text;
}

std::optional<std::string_view> Field::label() const {
  if (!is(BT_FIELD_CLASS_TYPE_ENUMERATION)) return std::nullopt;
  bt_field_class_enumeration_mapping_label_array labels = nullptr;
  uint64_t count = 0;
  const auto find = is(BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)
                        ? bt_->field_enumeration_signed_get_mapping_labels
                        : bt_->field_enumeration_unsigned_get_mapping_labels;
  if (find(field_, &labels, &count) != BT_FIELD_ENUMERATION_GET_MAPPING_LABELS_STATUS_OK ||
      count == 0)
    return std::nullopt;
  return labels[0];
}

std::optional<std::string> Field::digits() const {
  if (is(BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
    return std::to_string(bt_->field_integer_signed_get_value(field_));
  if (const std::optional<uint64_t> value = bits()) return std::to_string(*value);
  const auto if_finite = [](auto real) {
    return std::isfinite(real) ? std::optional(fmt::format("{}", real)) : std::nullopt;
  };
  if (is(BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL))
    return if_finite(bt_->field_real_single_precision_get_value(field_));
  if (is(BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL))
    return if_finite(bt_->field_real_double_precision_get_value(field_));
  return std::nullopt;
}

// NOLINTBEGIN(misc-no-recursion): the depth is bounded
template <class Visit>
void Field::for_each_member(Visit visit) const {
  if (!is(BT_FIELD_CLASS_TYPE_STRUCTURE)) return;
  const bt_field_class* structure = bt_->field_borrow_class_const(field_);
  for (uint64_t i = 0, count = bt_->field_class_structure_get_member_count(structure); i < count;
       ++i) {
    const std::string_view name = bt_->field_class_structure_member_get_name(
        bt_->field_class_structure_borrow_member_by_index_const(structure, i));
    // LTTng's name for the length of the array that follows.
    if (name.starts_with('_') && name.ends_with("_length")) continue;
    visit(name, Field(*bt_, bt_->field_structure_borrow_member_field_by_index_const(field_, i)));
  }
}

void Field::write(JsonWriter& json, int depth) const {
  constexpr int kMostDepth = 32;
  if (is(BT_FIELD_CLASS_TYPE_STRUCTURE) && depth < kMostDepth) {
    json.begin_object();
    for_each_member([&](std::string_view name, const Field& member) {
      member.write(json.key(name), depth + 1);
    });
    json.end_object();
  } else if (is(BT_FIELD_CLASS_TYPE_ARRAY) && depth < kMostDepth) {
    json.begin_array();
    for (uint64_t i = 0; i < size(); ++i) element(i).write(json, depth + 1);
    json.end_array();
  } else if (const auto name = label(); name || is(BT_FIELD_CLASS_TYPE_STRING)) {
    json.string(name.value_or(text()));
  } else if (is(bt::Library::kBlobType)) {
    json.string(hex());
  } else if (is(BT_FIELD_CLASS_TYPE_BOOL)) {
    json.boolean(bits() == 1U);
  } else {
    json.literal(digits().value_or("null"));
  }
}
// NOLINTEND(misc-no-recursion)

TagSetId Field::add_as_tag(TagMaker& maker, TagSetId tags, std::string_view name) const {
  if (!maker.are_needed()) return maker.tag(tags, {});  // only to say that there was one
  if (const auto value = label(); value || is(BT_FIELD_CLASS_TYPE_STRING)) {
    return maker.tag(tags, {name, value.value_or(text())});
  }
  if (is(bt::Library::kBlobType)) return maker.tag(tags, {name, hex()});
  if (is(BT_FIELD_CLASS_TYPE_BOOL)) {
    return maker.tag(tags, {name, bits() == 1U ? "true" : "false", TagKind::boolean});
  }
  if (const auto number = digits()) {
    return maker.tag(tags, {name, *number, bits() ? TagKind::integer : TagKind::real});
  }
  JsonWriter json;
  write(json, 0);
  return maker.tag(tags, {name, json.text(), TagKind::json});
}

TagSetId Field::add_members(TagMaker& maker, TagSetId tags, FieldNames except) const {
  for_each_member([&](std::string_view name, const Field& member) {
    if (std::ranges::find(except, name) == except.end()) {
      tags = member.add_as_tag(maker, tags, name);
    }
  });
  return tags;
}

Event::Event(const bt::Library& library, const bt_message* message, Nanoseconds time)
    : bt_(library), event_(library.message_event_borrow_event_const(message)), time_(time) {}

std::string_view Event::name() const {
  const char* name = bt_.event_class_get_name(bt_.event_borrow_class_const(event_));
  return name == nullptr ? "" : name;
}

Field Event::packet_context() const {
  return {bt_, bt_.packet_borrow_context_field_const(bt_.event_borrow_packet_const(event_))};
}

std::optional<int64_t> Event::task_id(const char* in_namespace, const char* global) const {
  const Field fields = context();
  const std::optional<int64_t> id = fields[in_namespace].integer();
  return id ? id : fields[global].integer();
}

int64_t Event::pid() const {
  if (const auto id = task_id("vpid", "pid")) return *id;
  // A trace of one process says so only once.
  const bt_value* id = bt_.trace_borrow_environment_entry_value_by_name_const(
      bt_.stream_borrow_trace_const(bt_.event_borrow_stream_const(event_)), "vpid");
  const bool is_number = id != nullptr && bt_.value_get_type(id) == BT_VALUE_TYPE_SIGNED_INTEGER;
  return is_number ? bt_.value_integer_signed_get(id) : kUnknownTaskId;
}

int64_t Event::tid() const { return task_id("vtid", "tid").value_or(kUnknownTaskId); }

TagSetId Event::tags(ReadContext& reading, FieldNames except) const {
  TagMaker& maker = reading.tags;
  if (!maker.are_needed() && reading.profile.profile().details.has(Detail::tags)) return kNoTags;
  TagSetId all = payload().add_members(maker, kNoTags, except);
  all = Field(bt_, bt_.event_borrow_specific_context_field_const(event_)).add_members(maker, all);
  return context().add_members(maker, all, {"vpid", "pid", "vtid", "tid", "procname"});
}

}  // namespace flamekit::ctf
