// Looks into a protobuf message without decoding it, where its version or even its format is in
// doubt. The message may be cut off anywhere. What is malformed throws `protobuf::Malformed`.
#pragma once

#include <string_view>

#include "formats/interchange/otlp/protobuf_codec.h"

namespace flamekit::otlp {

// These numbers are the same in every release.
inline constexpr uint32_t kResourcesField = 1;
inline constexpr uint32_t kDictionaryField = 2;
inline constexpr uint32_t kScopesField = 2;
inline constexpr uint32_t kProfilesField = 2;
inline constexpr uint32_t kSampleTypeField = 1;
inline constexpr uint32_t kSamplesField = 2;
inline constexpr uint32_t kStringsField = 5;

// Whether `test` is true of the content of some field of that number. Stops at the first.
template <class Test>
bool any_field(std::string_view message, uint32_t number, Test test) {
  for (FieldCursor fields(message); const auto field = fields.next();) {
    if (field->number == number && test(field->checked_bytes())) return true;
  }
  return false;
}

template <class Test>
bool any_profile(std::string_view data, Test test) {
  return any_field(data, kResourcesField, [&](std::string_view resource) {
    return any_field(resource, kScopesField, [&](std::string_view scope) {
      return any_field(scope, kProfilesField, test);
    });
  });
}

}  // namespace flamekit::otlp
