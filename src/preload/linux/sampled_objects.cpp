#include "preload/linux/sampled_objects.h"

#include <utility>

#include "preload/linux/system_calls.h"

namespace flamekit::preload {

// Its own, or else the empty one where it belongs.
size_t SampledObjects::slot_for(uint64_t address) const {
  size_t slot = home_of(address);
  while (slots_[slot] != 0 && slots_[slot] != address) slot = (slot + 1) & (capacity_ - 1);
  return slot;
}

bool SampledObjects::grow() {
  const size_t capacity = capacity_ == 0 ? 1024 : 2 * capacity_;
  auto* slots = static_cast<uint64_t*>(map_pages(capacity * sizeof(uint64_t)));
  if (slots == nullptr) return false;
  uint64_t* old_slots = std::exchange(slots_, slots);
  const size_t old_capacity = std::exchange(capacity_, capacity);
  for (size_t slot = 0; slot < old_capacity; ++slot) {
    if (old_slots[slot] != 0) slots_[slot_for(old_slots[slot])] = old_slots[slot];
  }
  if (old_slots != nullptr) syscall(SYS_munmap, old_slots, old_capacity * sizeof(uint64_t));
  return true;
}

// A count that has overflowed stays at its top, which costs only time.
void SampledObjects::change_count(uint64_t address, int change) {
  const size_t index = count_for(address);
  uint8_t& count = counts_[index];
  if (count < UINT8_MAX) count = static_cast<uint8_t>(count + change);
  const uint64_t bit = uint64_t{1} << index % 64;
  uint64_t& word = counts_in_use_[index / 64];
  __atomic_store_n(&word, count != 0 ? word | bit : word & ~bit, __ATOMIC_RELAXED);
}

bool SampledObjects::add(uint64_t address) {
  if (2 * size_ >= capacity_ && !grow()) return false;
  if (std::exchange(slots_[slot_for(address)], address) == 0) {
    ++size_;
    change_count(address, 1);
  }
  return true;
}

bool SampledObjects::remove(uint64_t address) {
  if (size_ == 0) return false;
  size_t hole = slot_for(address);
  if (slots_[hole] == 0) return false;
  // Those that had to pass this slot move up, so that a search still finds them.
  const size_t mask = capacity_ - 1;
  for (size_t next = (hole + 1) & mask; slots_[next] != 0; next = (next + 1) & mask) {
    if (((next - home_of(slots_[next])) & mask) < ((next - hole) & mask)) continue;
    slots_[hole] = slots_[next];
    hole = next;
  }
  slots_[hole] = 0;
  --size_;
  change_count(address, -1);
  return true;
}

}  // namespace flamekit::preload
