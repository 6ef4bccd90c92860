// Follows objects from allocation to release, and finds those that were live at the heap's peak.
//
// Events must come in the order in which they happened. Each object is handed back once, with its
// fate. If the timeline is kept, that is at the end and in order of birth. Otherwise it is as soon
// as its fate is known, so memory follows the objects that are live, not all that ever were.
#pragma once

#include <functional>
#include <vector>

#include "base/large_vector.h"
#include "model/builder.h"

namespace flamekit {

// Stands for an object until that is freed.
enum class ObjectId : uint32_t {};

struct Fate {
  Nanoseconds birth = kNoTime;
  Nanoseconds death = kNoTime;
  bool is_in_peak = false;

  bool is_live() const { return death == kNoTime; }
};

template <class Object>
class Lifetimes {
 public:
  using Settle = std::function<void(const Object& object, const Fate& fate)>;

  Lifetimes(const Needs& needs, Settle settle)
      : keeps_all_(needs.timeline), settle_(std::move(settle)) {}

  // `size` is in any unit, as it only places the peak.
  ObjectId allocate(const Object& object, uint64_t size, Nanoseconds time) {
    const ObjectId id = take_slot();
    slots_[id] = {object, size, ++last_serial_, {.birth = time}};
    live_size_ += size;
    if (live_size_ > peak_size_) raise_peak();
    return id;
  }

  Object& operator[](ObjectId id) { return slots_[id].object; }
  Nanoseconds birth_of(ObjectId id) const { return slots_[id].fate.birth; }

  // Without a time, the object leaves the heap but counts as never freed.
  void free(ObjectId id, Nanoseconds time) {
    Slot& slot = slots_[id];
    live_size_ -= slot.size;
    slot.fate.death = time == kNoTime ? kNoTime : std::max(time, slot.fate.birth);
    slot.serial <= peak_serial_ ? dead_since_peak_.push_back(id) : rule_out(id);
  }

  // What is live now is the peak so far.
  void raise_peak() {
    peak_size_ = live_size_;
    peak_serial_ = last_serial_;
    for (const ObjectId id : dead_since_peak_) rule_out(id);
    dead_since_peak_.clear();
  }

  // Hands back the rest, as they stand. Nothing changes, so it can also show a heap that lives on.
  void finish() const {
    for (const Slot& slot : slots_) {
      if (slot.serial == kOutOfPeak && !keeps_all_) continue;
      settle_(slot.object, {slot.fate.birth, slot.fate.death, slot.serial <= peak_serial_});
    }
  }

 private:
  static constexpr uint64_t kOutOfPeak = UINT64_MAX;

  struct Slot {
    Object object;
    uint64_t size = 0;
    uint64_t serial = 0;  // counts allocations from 1, or is `kOutOfPeak`
    Fate fate;
  };

  ObjectId take_slot() {
    if (vacant_.empty()) return slots_.add({});
    const ObjectId id = vacant_.back();
    vacant_.pop_back();
    return id;
  }

  // For a dead object that the peak cannot hold.
  void rule_out(ObjectId id) {
    Slot& slot = slots_[id];
    slot.serial = kOutOfPeak;
    if (keeps_all_) return;
    settle_(slot.object, slot.fate);
    vacant_.push_back(id);
  }

  bool keeps_all_;
  Settle settle_;
  LargeIdVector<ObjectId, Slot> slots_;
  std::vector<ObjectId> vacant_;
  std::vector<ObjectId> dead_since_peak_;  // in the peak, unless a higher one comes
  uint64_t last_serial_ = 0;
  uint64_t peak_serial_ = 0;  // of the allocation that made the peak so far
  uint64_t live_size_ = 0;
  uint64_t peak_size_ = 0;
};

}  // namespace flamekit
