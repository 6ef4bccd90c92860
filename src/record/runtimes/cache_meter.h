// Bounds what a reader remembers of one process. Nothing tells of the end of a piece of code, and a
// program may make new ones forever. Bytes are counted, as the process decides an entry's size.
#pragma once

#include <cstddef>

namespace flamekit::runtimes {

class CacheMeter {
 public:
  static constexpr size_t kMostBytes = size_t{32} << 20;
  static constexpr size_t kSlotBytes = 64;  // of a hash table, with its share of the empty ones

  void add_entry(size_t own_bytes = 0) { bytes_ += kSlotBytes + own_bytes; }

  template <class Cache>
  void clear_if_full(Cache& cache) {
    if (bytes_ <= kMostBytes) return;
    cache.clear();
    bytes_ = 0;
  }

 private:
  size_t bytes_ = 0;
};

}  // namespace flamekit::runtimes
