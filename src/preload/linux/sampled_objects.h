// The addresses of the sampled objects that are live, so that only their releases are told.
#pragma once

#include <cstddef>
#include <cstdint>

namespace flamekit::preload {

// All zeros is an empty set. One thread at a time may change it.
class SampledObjects {
 public:
  // For every release, on any thread: one load, which is mostly zero.
  bool may_hold(uint64_t address) const {
    const size_t count = count_for(address);
    return (__atomic_load_n(&counts_in_use_[count / 64], __ATOMIC_RELAXED) >> count % 64 & 1) != 0;
  }

  // False if there is no memory for it.
  bool add(uint64_t address);

  // False if it was not there.
  bool remove(uint64_t address);

 private:
  static constexpr size_t kCounts = size_t{1} << 18;

  // Neighbours share a cache line, and objects at the start of pages or arenas still spread out.
  static size_t count_for(uint64_t address) {
    return ((address >> 4) + (address >> 22) * 40503) % kCounts;
  }

  size_t home_of(uint64_t address) const {
    return (address * 0x9e37'79b9'7f4a'7c15 >> 32) & (capacity_ - 1);
  }
  size_t slot_for(uint64_t address) const;
  bool grow();
  void change_count(uint64_t address, int change);

  uint64_t counts_in_use_[kCounts / 64];  // small enough to stay in the cache
  uint8_t counts_[kCounts];
  uint64_t* slots_;
  size_t capacity_;  // a power of two
  size_t size_;
};

}  // namespace flamekit::preload
