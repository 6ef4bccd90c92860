#include "formats/interchange/parquet/texts.h"

#include <algorithm>

#include "base/json_writer.h"
#include "base/unicode.h"
#include "model/describe.h"

namespace flamekit::parquet {

std::string_view Texts::valid(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text;
  const std::string repaired = valid_utf8(text);
  return repaired == text ? text : made_[made_.intern(repaired)];
}

std::vector<MapEntry> Texts::map_of(const Profile& profile, TagSetId tags) {
  std::vector<MapEntry> entries;
  for (const TagInfo& tag : describe(profile, tags))
    entries.push_back({valid(tag.name), valid(tag.value)});
  if (entries.size() < 2) return entries;
  std::ranges::stable_sort(entries, {}, &MapEntry::key);

  std::vector<MapEntry> distinct;
  for (auto first = entries.begin(); first != entries.end();) {
    const auto end = std::ranges::upper_bound(first, entries.end(), first->key, {}, &MapEntry::key);
    distinct.push_back(*first);
    if (end - first > 1) {
      JsonWriter values;
      values.begin_array();
      std::for_each(first, end, [&](const MapEntry& entry) { values.string(entry.value); });
      distinct.back().value = kept(values.end_array().text());
    }
    first = end;
  }
  return distinct;
}

}  // namespace flamekit::parquet
