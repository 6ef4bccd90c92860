// Makes the tags of a format in which each event may have values of its own, such as a request's
// id. Whoever only sums the labels up need not keep them all.
#pragma once

#include "model/builder.h"

namespace flamekit {

class TagMaker {
 public:
  // Each key keeps its first `most_values`, wherever they come again. Zero keeps all.
  TagMaker(ProfileBuilder& profile, size_t most_values)
      : profile_(profile), most_values_(most_values) {}

  bool are_needed() const { return profile_.needs().tags; }

  // As `ProfileBuilder::tag`, but a value that is not kept becomes `kOtherValues`.
  TagSetId tag(TagSetId rest, const TagInfo& info);

 private:
  bool is_one_too_many(const TagInfo& info) const;

  ProfileBuilder& profile_;
  size_t most_values_;
  HashMap<std::tuple<StringId, StringId>, bool> kept_;  // keys with their values
  HashMap<StringId, size_t> counts_;                    // of each key's kept values
  bool has_full_key_ = false;
};

}  // namespace flamekit
