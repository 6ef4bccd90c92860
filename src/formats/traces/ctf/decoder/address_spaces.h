// Which file each process of a trace has at which address, as that changes over time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <string>

namespace flamekit::ctf {

struct LoadedFile {
  std::string path;
  std::string build_id;
  uint64_t start = 0;
  uint64_t size = 0;          // zero if unknown
  bool is_relocated = false;  // its own addresses count from `start`
};

// A file stays valid after another has taken its place.
class AddressSpaces {
 public:
  void load(int64_t pid, LoadedFile file) {
    Space& space = spaces_[pid];
    const uint64_t end = file.start + std::min(file.size, UINT64_MAX - file.start);
    space.erase(space.lower_bound(file.start), space.lower_bound(end));
    LoadedFile& loaded = files_.emplace_back(std::move(file));
    space[loaded.start] = &loaded;
  }

  bool empty() const { return files_.empty(); }

  void fork(int64_t parent, int64_t child) { spaces_[child] = Space(spaces_[parent]); }

  // Null if there is none.
  LoadedFile* find(int64_t pid, uint64_t address) {
    const Space& space = spaces_[pid];
    const auto after = space.upper_bound(address);
    if (after == space.begin()) return nullptr;
    LoadedFile* file = std::prev(after)->second;
    return address - file->start < (file->size == 0 ? kMostCodeBytes : file->size) ? file : nullptr;
  }

 private:
  // How far a file of unknown size reaches, unless another comes first.
  static constexpr uint64_t kMostCodeBytes = uint64_t{1} << 30;

  using Space = std::map<uint64_t, LoadedFile*>;

  std::deque<LoadedFile> files_;
  std::map<int64_t, Space> spaces_;
};

}  // namespace flamekit::ctf
