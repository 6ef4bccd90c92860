#include "formats/interchange/otlp/recognise.h"

#include "base/json_reader.h"
#include "formats/interchange/otlp/framing.h"
#include "formats/interchange/otlp/outline.h"

namespace flamekit::otlp {
namespace {

// Traces, metrics and logs have the same outer layers. But where a profile has its sample type,
// which is a few small numbers, they have an id, a name or a time.
bool starts_with_sample_type(std::string_view profile) {
  bool has_type = false;
  any_field(profile, kSampleTypeField, [&](std::string_view type) {
    for (const protobuf::Field& field : protobuf::Message(type)) {
      has_type = field.number <= 3 && field.type == protobuf::Field::Type::varint;
      if (!has_type) break;
    }
    return true;
  });
  return has_type;
}

bool is_zero_entry(const protobuf::Field& entry) {
  if (entry.number == kStringsField) return entry.bytes.empty();
  bool is_zero = true;
  for (const protobuf::Field& field : protobuf::Message(entry)) {
    is_zero &= field.value == 0 && field.bytes.find_first_not_of('\0') == kNotFound;
  }
  return is_zero;
}

// Seven tables, each of which starts with an entry of zeros. A head may hold only the first.
bool is_dictionary(std::string_view dictionary) {
  constexpr uint32_t kTables = 7;
  constexpr int kEnoughEntries = 3;
  std::array<bool, kTables + 1> has_begun{};
  bool has_zero_entry = false;
  int entries = 0;
  for (FieldCursor fields(dictionary); const auto entry = fields.next(); ++entries) {
    if (entry->number > kTables || !entry->has_bytes()) return false;
    if (!std::exchange(has_begun[entry->number], true) && !fields.has_met_cut())
      has_zero_entry |= is_zero_entry(*entry);
  }
  return has_zero_entry && entries >= kEnoughEntries;
}

bool is_protobuf_of_profiles(std::string_view head) {
  try {
    switch (protobuf::first_field_number(head)) {
      case kResourcesField: return any_profile(head, starts_with_sample_type);
      case kDictionaryField: {
        const std::optional<protobuf::Field> first = FieldCursor(head).next();
        return first && is_dictionary(first->checked_bytes());
      }
      default: return false;
    }
  } catch (const protobuf::Malformed&) {
    return false;
  }
}

// A dictionary can fill the head, and so hide the profiles.
bool starts_with_dictionary(std::string_view document) {
  try {
    JsonReader json(document);
    if (!json.take('{') || json.key() != "dictionary" || !json.take('{')) return false;
    const std::string_view key = json.key();
    const DictionaryMessage tables;
    bool is_table = false;
    DictionaryMessage::for_each_field(
        tables, [&](const FieldName& name, const auto&) { is_table |= name.key == key; });
    return is_table;
  } catch (const Damage&) {
    return false;
  }
}

// Lines of other signals may come first.
bool is_json_of_profiles(std::string_view head) {
  for (; starts_like_json(head); take_line(head)) {
    if (has_top_level_key(head, "resourceProfiles") || starts_with_dictionary(head)) return true;
    if (!head.starts_with("{\"resource")) break;
  }
  return false;
}

Confidence recognise_bare(std::string_view head) {
  return is_json_of_profiles(head) || is_protobuf_of_profiles(head) ? Confidence::certain
                                                                    : Confidence::none;
}

Confidence recognise_packed(std::string_view start, bool is_whole) {
  try {
    Input unpacked = Input::from_bytes(std::string(start), "");
    std::string head(size_t{64} * 1024, '\0');
    head.resize(unpacked.read(head));
    // zstd gives nothing before the end of its first block, which may lie past the head.
    return head.empty() && !is_whole ? Confidence::plausible : recognise_bare(head);
  } catch (const Error&) {
    return Confidence::none;
  }
}

}  // namespace

Confidence recognise(std::string_view head) {
  const std::optional<uint32_t> size = leading_size(head);
  if (!size) return recognise_bare(head);
  const std::string_view first = head.substr(kSizeBytes, *size);
  return starts_like_wrapping(first) ? recognise_packed(first, first.size() == *size)
                                     : recognise_bare(first);
}

}  // namespace flamekit::otlp
