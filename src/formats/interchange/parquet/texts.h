// A profile's text as Parquet wants it. Engines refuse a whole file for one byte that is not UTF-8,
// or for one map that has a key twice.
#pragma once

#include <vector>

#include "model/profile.h"

namespace flamekit::parquet {

struct MapEntry {
  std::string_view key;
  std::string_view value;
};

// Keeps only what it had to change. A view lives as long as this and the original both do.
class Texts {
 public:
  // With the replacement character for each invalid byte.
  std::string_view valid(std::string_view text);

  // The same, for text that does not last.
  std::string_view kept(std::string_view text) { return valid(made_[made_.intern(text)]); }

  // Sorted by key. The values of a key that repeats become one JSON array of strings.
  std::vector<MapEntry> map_of(const Profile& profile, TagSetId tags);

 private:
  StringTable made_;
};

}  // namespace flamekit::parquet
