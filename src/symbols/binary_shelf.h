// Keeps the binaries that named a profile's code, for reading its instructions afterwards. To open
// a large one again would take as long as it did the first time.
#pragma once

#include <map>
#include <mutex>

#include "symbols/binary.h"

namespace flamekit {

// Any thread may put a binary on it.
class BinaryShelf {
 public:
  void put(const std::string& path, const std::shared_ptr<Binary>& binary) {
    const std::scoped_lock lock(mutex_);
    binaries_[{path, std::string(binary->build_id())}] = binary;
  }

  // Null if it is not there.
  std::shared_ptr<Binary> find(std::string_view path, std::string_view build_id) {
    const std::scoped_lock lock(mutex_);
    const auto found = binaries_.find({std::string(path), std::string(build_id)});
    return found != binaries_.end() ? found->second : nullptr;
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<Binary>> binaries_;
};

}  // namespace flamekit
