#include "formats/interchange/otlp/release.h"

#include <algorithm>

#include "formats/interchange/otlp/outline.h"

namespace flamekit::otlp {
namespace {

// Before 1.8, the third field of a profile was a table or a list, and is now its time. Earlier
// still, the second was a time.
bool is_before_1_8(std::string_view profile) {
  for (FieldCursor fields(profile); const auto field = fields.next();) {
    if (field->number == kSamplesField && !field->has_bytes()) return true;
    if (field->number == 3 && field->has_bytes()) return true;
  }
  return false;
}

// 1.9 dropped a profile's comments, and each field after them moved down by one. So a text in 10
// is a payload, whose format is in 9, or else it is itself that format.
bool has_fields_of_1_8(std::string_view profile) {
  bool has_text_in_9 = false;
  bool has_text_in_10 = false;
  for (FieldCursor fields(profile); const auto field = fields.next();) {
    if (field->number == 12) return true;
    has_text_in_9 |= field->number == 9 && field->has_bytes();
    has_text_in_10 |= field->number == 10 && !field->bytes.empty();
  }
  return has_text_in_10 && !has_text_in_9;
}

// A link is one number, so a packed list in its place shows the other numbering.
bool has_packed_field(std::string_view sample, uint32_t number) {
  for (FieldCursor fields(sample); const auto field = fields.next();) {
    if (field->number == number && field->has_bytes()) return true;
  }
  return false;
}

std::optional<Release> release_by_wire_types(std::string_view bytes) {
  std::optional<Release> found;
  any_profile(bytes, [&](std::string_view profile) {
    return any_field(profile, kSamplesField, [&](std::string_view sample) {
      if (has_packed_field(sample, 3)) found = Release::v1_9;
      if (has_packed_field(sample, 4)) found = Release::current;
      return found.has_value();
    });
  });
  return found;
}

// Which attributes a sample could have: not the empty one, nor those that describe code.
std::vector<bool> attributes_fit_for_samples(const DictionaryMessage& dictionary) {
  std::vector<bool> fit(dictionary.attributes.size(), true);
  const auto rule_out = [&](const std::vector<Index>& indices) {
    for (const Index index : indices) {
      if (static_cast<size_t>(index) < fit.size()) fit[static_cast<size_t>(index)] = false;
    }
  };
  rule_out({0});
  for (const Location& location : dictionary.locations) rule_out(location.attributes);
  for (const MappingMessage& mapping : dictionary.mappings) rule_out(mapping.attributes);
  return fit;
}

bool makes_sense(const SampleMessage& sample, size_t links, const std::vector<bool>& fit) {
  const size_t values = sample.values.size();
  const size_t times = sample.times.size();
  const bool has_shape = values == 0 ? times > 0 : times == 0 || times == values;
  return has_shape && (sample.link == 0 || static_cast<size_t>(sample.link) < links) &&
         std::ranges::all_of(sample.attributes, [&](Index index) {
           return static_cast<size_t>(index) < fit.size() && fit[static_cast<size_t>(index)];
         });
}

size_t count_senseless_samples(std::string_view bytes, Release release) {
  ProfilesData data;
  try {
    decode_protobuf(bytes, 0, release, data);
  } catch (const Damage&) {
    // It is reported when the message is read. What came before it will do here.
  }
  const std::vector<bool> fit = attributes_fit_for_samples(data.dictionary);
  size_t count = 0;
  for (const ResourceProfiles& resource : data.resources) {
    for (const ScopeProfiles& scope : resource.scopes) {
      for (const ProfileMessage& profile : scope.profiles) {
        for (const SampleMessage& sample : profile.samples) {
          count += makes_sense(sample, data.dictionary.links.size(), fit) ? 0U : 1U;
        }
      }
    }
  }
  return count;
}

}  // namespace

Release find_release(std::string_view bytes) {
  std::optional<Release> release;
  bool may_be_1_8 = false;
  try {
    release = release_by_wire_types(bytes);
  } catch (const protobuf::Malformed&) {
    // The samples decide.
  }
  try {
    if (any_profile(bytes, is_before_1_8)) return Release::before_1_8;
    may_be_1_8 = any_profile(bytes, has_fields_of_1_8);
  } catch (const protobuf::Malformed&) {
    // The decoder reports it.
  }
  const Release older = may_be_1_8 ? Release::v1_8 : Release::v1_9;
  if (release) return release == Release::current ? Release::current : older;

  // Each sample then has one list beside its times, which is either its attributes or its values.
  const size_t senseless = count_senseless_samples(bytes, Release::current);
  const bool is_older = senseless > 0 && count_senseless_samples(bytes, older) < senseless;
  return is_older ? older : Release::current;
}

}  // namespace flamekit::otlp
