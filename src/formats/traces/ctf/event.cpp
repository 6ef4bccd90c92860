#include "formats/traces/ctf/event.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace flamekit::ctf {

using bt::FieldType;

Field::Field(const bt::Library& library, const bt::Field* field)
    : bt_(&library), field_(field), type_(field == nullptr ? 0 : library.field_type(field)) {
  while (is(FieldType::variant)) {
    field_ = library.selected_option(field_);
    type_ = library.field_type(field_);
  }
}

Field Field::operator[](const char* member) const {
  return {*bt_, is(FieldType::structure) ? bt_->member_named(field_, member) : nullptr};
}

uint64_t Field::size() const { return is(FieldType::array) ? bt_->array_length(field_) : 0; }

std::optional<uint64_t> Field::bits() const {
  if (is(FieldType::unsigned_integer)) return bt_->unsigned_value(field_);
  if (is(FieldType::signed_integer)) return static_cast<uint64_t>(bt_->signed_value(field_));
  return std::nullopt;
}

std::optional<int64_t> Field::integer() const {
  const std::optional<uint64_t> value = bits();
  return value ? std::optional(static_cast<int64_t>(*value)) : std::nullopt;
}

std::string_view Field::text() const {
  if (!is(FieldType::string) || bt_->string_length(field_) == 0) return {};
  return bt_->string_value(field_);
}

std::optional<std::string_view> Field::label() const {
  if (!is(FieldType::enumeration)) return std::nullopt;
  const char* const* labels = nullptr;
  uint64_t count = 0;
  const auto find = is(FieldType::signed_integer) ? bt_->signed_labels : bt_->unsigned_labels;
  if (find(field_, &labels, &count) != bt::kOk || count == 0) return std::nullopt;
  return labels[0];
}

std::optional<std::string> Field::digits() const {
  if (is(FieldType::unsigned_integer)) return std::to_string(bt_->unsigned_value(field_));
  if (is(FieldType::signed_integer)) return std::to_string(bt_->signed_value(field_));
  const auto if_finite = [](auto real) {
    return std::isfinite(real) ? std::optional(fmt::format("{}", real)) : std::nullopt;
  };
  if (is(FieldType::single_real)) return if_finite(bt_->single_value(field_));
  if (is(FieldType::double_real)) return if_finite(bt_->double_value(field_));
  return std::nullopt;
}

// NOLINTBEGIN(misc-no-recursion): the depth is bounded
template <class Visit>
void Field::for_each_member(Visit visit) const {
  if (!is(FieldType::structure)) return;
  const bt::FieldClass* structure = bt_->field_class(field_);
  for (uint64_t i = 0, count = bt_->member_count(structure); i < count; ++i) {
    const std::string_view name = bt_->member_name(bt_->member_class(structure, i));
    // LTTng's name for the length of the array that follows.
    if (name.starts_with('_') && name.ends_with("_length")) continue;
    visit(name, Field(*bt_, bt_->member_at(field_, i)));
  }
}

void Field::write(JsonWriter& json, int depth) const {
  constexpr int kMostDepth = 32;
  if (is(FieldType::structure) && depth < kMostDepth) {
    json.begin_object();
    for_each_member([&](std::string_view name, const Field& member) {
      member.write(json.key(name), depth + 1);
    });
    json.end_object();
  } else if (is(FieldType::array) && depth < kMostDepth) {
    json.begin_array();
    for (uint64_t i = 0; i < size(); ++i) element(i).write(json, depth + 1);
    json.end_array();
  } else if (const auto name = label(); name || is(FieldType::string)) {
    json.string(name.value_or(text()));
  } else {
    json.literal(digits().value_or("null"));
  }
}
// NOLINTEND(misc-no-recursion)

TagSetId Field::add_as_tag(ProfileBuilder& profile, TagSetId tags, std::string_view name) const {
  if (!profile.needs().tags) return profile.tag(tags, {});  // only to say that there was one
  if (const auto value = label(); value || is(FieldType::string)) {
    return profile.tag(tags, {name, value.value_or(text())});
  }
  if (const auto number = digits()) {
    return profile.tag(tags, {name, *number, bits() ? TagKind::integer : TagKind::real});
  }
  JsonWriter json;
  write(json, 0);
  return profile.tag(tags, {name, json.text(), TagKind::json});
}

TagSetId Field::add_members(ProfileBuilder& profile, TagSetId tags, FieldNames except) const {
  for_each_member([&](std::string_view name, const Field& member) {
    if (std::ranges::find(except, name) == except.end()) {
      tags = member.add_as_tag(profile, tags, name);
    }
  });
  return tags;
}

Event::Event(const bt::Library& library, const bt::Message* message, Nanoseconds time)
    : bt_(library), event_(library.event(message)), time_(time) {}

std::string_view Event::name() const {
  const char* name = bt_.event_name(bt_.event_class(event_));
  return name == nullptr ? "" : name;
}

Field Event::packet_context() const { return {bt_, bt_.packet_context(bt_.packet(event_))}; }

std::optional<int64_t> Event::task_id(const char* in_namespace, const char* global) const {
  const Field fields = context();
  const std::optional<int64_t> id = fields[in_namespace].integer();
  return id ? id : fields[global].integer();
}

int64_t Event::pid() const {
  if (const auto id = task_id("vpid", "pid")) return *id;
  // A trace of one process says so only once.
  const bt::Value* id = bt_.environment(bt_.trace(bt_.stream(event_)), "vpid");
  const bool is_number = id != nullptr && (bt_.value_type(id) & bt::kSignedIntegerValue) != 0;
  return is_number ? bt_.value_integer(id) : kUnknownTaskId;
}

int64_t Event::tid() const { return task_id("vtid", "tid").value_or(kUnknownTaskId); }

TagSetId Event::tags(ProfileBuilder& profile, FieldNames except) const {
  if (!profile.needs().tags && profile.profile().details.has(Detail::tags)) return kNoTags;
  TagSetId all = payload().add_members(profile, kNoTags, except);
  all = Field(bt_, bt_.specific_context(event_)).add_members(profile, all);
  return context().add_members(profile, all, {"vpid", "pid", "vtid", "tid", "procname"});
}

}  // namespace flamekit::ctf
