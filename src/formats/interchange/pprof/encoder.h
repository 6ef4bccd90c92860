// Writes the fields of a profile one by one. A string goes out when it is first asked for, so if
// all else precedes its use too, a file that is cut off still names the samples that it has.
#pragma once

#include <string>
#include <vector>

#include "base/protobuf.h"
#include "base/string_table.h"
#include "formats/interchange/pprof/schema.h"
#include "io/output.h"

namespace flamekit::pprof {

class Encoder {
 public:
  explicit Encoder(Output& output) : output_(output) {
    bytes(ProfileField::string, "");
    bytes(ProfileField::string, "");  // for `present_text`
  }

  // The index of a string.
  uint64_t text(std::string_view text) { return text.empty() ? 0 : present_text(text); }

  // The same, but never 0: pprof drops a label whose fields are all zero.
  uint64_t present_text(std::string_view text) {
    const size_t known = strings_.size();
    const StringId id = strings_.intern(text);
    if (strings_.size() > known) bytes(ProfileField::string, text);
    return index_of(id) + uint64_t{1};
  }

  void number(ProfileField field, uint64_t value) {
    field_.clear();
    output_.write(field_.present_number(field, value).bytes());
  }

  void bytes(ProfileField field, std::string_view content) {
    field_.clear();
    output_.write(field_.text(field, content).bytes());
  }

 private:
  Output& output_;
  StringTable strings_;
  protobuf::Builder<ProfileField> field_;
};

}  // namespace flamekit::pprof
