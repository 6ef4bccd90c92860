// Follows sampled objects from allocation to collection, and weighs each by three measures:
//
//   allocated  every object; the default
//   live       those that were never collected
//   peak       those that were live when the most bytes first were
//
// Each is in bytes, and has a twin in objects. Unless the timeline is kept, memory follows the
// objects that are live, not all that ever were.
#pragma once

#include <vector>

#include "formats/reader.h"

namespace flamekit::memtrace {

struct Sampling {
  double rate = 0;  // the chance that a word is sampled
  int word_bytes = 0;
};

// Where an object is. The first three are the file's own numbers.
enum class Area : uint8_t { minor, major, external, promoted };

struct HeapEvent {
  enum class Kind : uint8_t { allocation, promotion, collection };

  Kind kind = Kind::allocation;
  Area area = Area::minor;
  uint32_t samples = 0;
  StackId stack{};
  TrackId track{};
  uint64_t words = 0;  // without the header
  uint64_t object = 0;
  Nanoseconds time = 0;
};

class Heap {
 public:
  Heap(ReadContext& context, Sampling sampling);

  // Events need be only roughly in time order.
  void add(const HeapEvent& event);
  void finish();

 private:
  struct Object {
    HeapEvent allocation;
    uint64_t serial = 0;  // counts allocations in time order, from 1
    Nanoseconds end = kNoTime;
  };

  void replay(size_t count);
  void allocate(const HeapEvent& event);
  void retire(const Object& object);
  bool was_live_at_peak(const Object& object) const { return object.serial <= peak_serial_; }
  void settle(const Object& object, bool is_in_peak);
  void add_row(const Object& object, bool is_in_peak);

  ReadContext& context_;
  Sampling sampling_;
  Weight sample_bytes_;
  TableId table_{};

  std::vector<HeapEvent> waiting_;
  HashMap<uint64_t, Object> live_;
  uint64_t last_serial_ = 0;
  uint64_t live_samples_ = 0;
  uint64_t peak_samples_ = 0;
  uint64_t peak_serial_ = 0;                      // of the allocation that made the peak so far
  std::vector<Object> dead_since_peak_;           // in the peak, unless a higher one comes
  std::vector<std::pair<Object, bool>> settled_;  // rows that wait to be put in order
};

}  // namespace flamekit::memtrace
