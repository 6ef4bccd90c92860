#include "formats/interchange/pprof/recognise.h"

#include "base/protobuf.h"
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
  bool weigh(const protobuf::Field& field) {
    switch (ProfileField{field.number}) {
      case ProfileField::sample_type:
      case ProfileField::period_type: return weigh_value_type(field.checked_bytes());
      case ProfileField::sample: return expect(has_values(field.checked_bytes()));
      case ProfileField::mapping: return expect(parse_mapping(field.checked_bytes()).id != 0);
      case ProfileField::location: return expect(parse_location(field.checked_bytes()).id != 0);
      case ProfileField::function: return expect(parse_function(field.checked_bytes()).id != 0);
      case ProfileField::string: return weigh_string(field.checked_bytes());
      default: return ProfileField{field.number} <= ProfileField::doc_url;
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
    for (const protobuf::Field& field : protobuf::Message(head)) {
      if (!evidence.weigh(field)) return Confidence::none;
      if (evidence.count() == kEnoughEvidence) return Confidence::certain;
    }
  } catch (const protobuf::CutOff&) {
    // The head may end anywhere.
  } catch (const protobuf::Malformed&) {
    return Confidence::none;
  }
  return evidence.count() > 0 && !looks_like_text(head) ? Confidence::plausible : Confidence::none;
}

}  // namespace flamekit::pprof
