// Writes the fields of a profile one by one. A string goes out when it is first asked for, so if
// all else precedes its use too, a file that is cut off still names the samples that it has.
#pragma once

#include <protozero/pbf_builder.hpp>
#include <string>
#include <vector>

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
    protozero::pbf_builder<ProfileField>(field_).add_uint64(field, value);
    output_.write(field_);
  }

  void bytes(ProfileField field, std::string_view content) {
    field_.clear();
    protozero::pbf_builder<ProfileField>(field_).add_bytes(field, content.data(), content.size());
    output_.write(field_);
  }

 private:
  Output& output_;
  StringTable strings_;
  std::string field_;
};

// A message in the making.
template <class Tag>
class Message {
 public:
  // Zero is what a missing field means.
  Message& number(Tag tag, uint64_t value) {
    if (value != 0) builder().add_uint64(tag, value);
    return *this;
  }

  Message& packed(Tag tag, const std::vector<uint64_t>& values) {
    builder().add_packed_uint64(tag, values.begin(), values.end());
    return *this;
  }

  template <class InnerTag>
  Message& message(Tag tag, const Message<InnerTag>& inner) {
    builder().add_message(tag, inner.bytes());
    return *this;
  }

  const std::string& bytes() const { return bytes_; }

 private:
  protozero::pbf_builder<Tag> builder() { return protozero::pbf_builder<Tag>(bytes_); }

  std::string bytes_;
};

}  // namespace flamekit::pprof
