#include "formats/tag_maker.h"

#include "base/label_marks.h"

namespace flamekit {

bool TagMaker::is_one_too_many(const TagInfo& info) const {
  const StringTable& strings = profile_.profile().strings;
  const std::optional<StringId> key = strings.find(info.name);
  const auto count = key ? counts_.find(*key) : counts_.end();
  if (count == counts_.end() || count->second < most_values_) return false;
  const std::optional<StringId> value = strings.find(info.value);
  return !value || !kept_.contains({*key, *value});
}

TagSetId TagMaker::tag(TagSetId rest, const TagInfo& info) {
  if (has_full_key_ && is_one_too_many(info)) return profile_.tag(rest, {info.name, kOtherValues});
  const auto& sets = profile_.profile().tag_sets;
  const size_t known_sets = sets.size();
  const TagSetId tags = profile_.tag(rest, info);
  if (most_values_ != 0 && sets.size() > known_sets) {
    const TagSet& set = sets[tags];
    const bool is_new = kept_.try_emplace({set.name, set.value}).second;
    if (is_new && ++counts_[set.name] == most_values_) has_full_key_ = true;
  }
  return tags;
}

}  // namespace flamekit
