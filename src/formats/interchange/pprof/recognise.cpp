#include "formats/interchange/pprof/recognise.h"

#include "formats/interchange/pprof/fields.h"
#include "formats/interchange/pprof/messages.h"
#include "formats/interchange/pprof/schema.h"
#include "io/transcode.h"

namespace flamekit::pprof {
namespace {

// Counts fields that only a profile would have. Bare numbers do not count: text can pass for them.
class Evidence {
 public:
  int count() const { return count_; }

  // False, or an exception, if no profile has such a field.
  bool weigh(const Field<ProfileField>& field) {
    switch (field.tag()) {
      case ProfileField::sample_type:
      case ProfileField::period_type: return weigh_value_type(field.bytes());
      case ProfileField::sample: return expect(has_values(field.bytes()));
      case ProfileField::mapping: return expect(parse_mapping(field.bytes()).id != 0);
      case ProfileField::location: return expect(parse_location(field.bytes()).id != 0);
      case ProfileField::function: return expect(parse_function(field.bytes()).id != 0);
      case ProfileField::string: return weigh_string(field.bytes());
      default: return field.tag() <= ProfileField::doc_url;
    }
  }

 private:
  bool expect(bool fits) {
    count_ += fits ? 1 : 0;
    return fits;
  }

  // A Perfetto trace also starts with field 1, but its packets have other fields than these.
  bool weigh_value_type(std::string_view bytes) {
    const ValueTypeMessage type = parse_value_type(bytes);
    return bytes.empty() || expect(type.name != 0 || type.unit != 0);
  }

  // The first string is the empty one.
  bool weigh_string(std::string_view text) {
    has_strings_ = has_strings_ || text.empty();
    return expect(has_strings_);
  }

  static bool has_values(std::string_view bytes) {
    SampleMessage sample;
    parse_sample(bytes, sample);
    return !sample.values.empty();
  }

  int count_ = 0;
  bool has_strings_ = false;
};

}  // namespace

Confidence recognise(std::string_view head) {
  constexpr int kEnoughEvidence = 3;
  Evidence evidence;
  try {
    for (protozero::pbf_reader fields(head.data(), head.size()); fields.next();) {
      if (!evidence.weigh(Field<ProfileField>(fields))) return Confidence::none;
      if (evidence.count() == kEnoughEvidence) return Confidence::certain;
    }
  } catch (const protozero::end_of_buffer_exception&) {
    // The head may end anywhere.
  } catch (const protozero::exception&) {
    return Confidence::none;
  }
  return evidence.count() > 0 && !looks_like_text(head) ? Confidence::plausible : Confidence::none;
}

}  // namespace flamekit::pprof
