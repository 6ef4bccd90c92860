// From attributes and links to a sample's thread and labels. It has those of its resource, scope
// and profile too, and of two with one key the inner wins.
#pragma once

#include <map>

#include "formats/interchange/otlp/tables.h"

namespace flamekit::otlp {

class LabelReader {
 public:
  LabelReader(const Tables& tables, ProfileBuilder& profile, std::vector<const Label*> outer)
      : tables_(tables), profile_(profile), outer_(std::move(outer)) {}

  // Only its track and its tags are set.
  Sample labelled(const SampleMessage& sample);

 private:
  Sample resolve(const SampleMessage& sample);
  TagSetId add_link(TagSetId tags, Index index);

  const Tables& tables_;
  ProfileBuilder& profile_;
  std::vector<const Label*> outer_;
  std::map<std::pair<Index, std::vector<Index>>, Sample> known_;  // by link and attributes
};

}  // namespace flamekit::otlp
