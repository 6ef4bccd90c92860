#include "io/folder_entries.h"

#include <algorithm>

namespace flamekit {

// A range-based loop would throw if the folder went away under it.
std::vector<std::filesystem::directory_entry> entries_in(const std::filesystem::path& folder,
                                                         std::error_code& error) {
  std::vector<std::filesystem::directory_entry> entries;
  for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    entries.push_back(*entry);
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::vector<std::filesystem::directory_entry> entries_in(const std::filesystem::path& folder) {
  std::error_code ignored;
  return entries_in(folder, ignored);
}

}  // namespace flamekit
