// Follows the objects of all processes, and turns their fates into rows.
#pragma once

#include <random>

#include "formats/shared/heaps/lifetimes.h"
#include "model/diagnostics.h"
#include "sampling/raw_samples.h"

namespace flamekit::heap {

struct Site {
  StackId stack = kEmptyStack;  // from `RawSamples::stack`
  TrackId track{};
};

class Ledger {
 public:
  // `table` is that of the heap, or of mappings.
  Ledger(sampling::RawSamples& samples, TableId table);

  // `interval` is as in `preload::Message`.
  ObjectId allocate(Site site, uint64_t size, uint32_t interval, Nanoseconds time);

  // What stays of a mapping that is partly unmapped. It is not allocated again.
  ObjectId carry_on(Site site, uint64_t size, Nanoseconds time);

  Site site_of(ObjectId id) { return lifetimes_[id].site; }
  Nanoseconds birth_of(ObjectId id) const { return lifetimes_.birth_of(id); }
  void free(ObjectId id, Nanoseconds time) { lifetimes_.free(id, time); }

  // Its process has ended. It was never freed, and yet adds to no later peak.
  void abandon(ObjectId id) { lifetimes_.free(id, kNoTime); }

  // See `LiveSamples::Sampler`.
  void book();
  void close();
  void sketch();
  void start_interval();
  void report(Diagnostics& diagnostics) const;

 private:
  // For a sample, `bytes` and `objects` are all that it stands for.
  struct Object {
    Site site;
    uint64_t size = 0;
    uint64_t bytes = 0;
    uint32_t objects = 0;
    uint32_t file = 0;  // the one that counts it as allocated
  };

  struct Row {
    Site site;
    Fate fate;
    uint64_t bytes = 0;
    uint64_t objects = 0;
    bool is_new = false;
  };
  using RowKey = std::tuple<StackId, TrackId, Nanoseconds, Nanoseconds, bool, bool>;

  struct Estimate {
    double sum = 0;
    double variance = 0;
  };

  void settle(const Object& object, const Fate& fate);
  void merge(const Row& row);
  void add(const Row& row);

  sampling::RawSamples& samples_;
  TableId table_;
  Lifetimes<Object> lifetimes_;
  std::minstd_rand dither_;
  uint32_t file_ = 1;
  bool is_discarding_ = false;

  size_t exact_rows_ = 0;
  std::vector<Row> merged_;
  HashMap<RowKey, size_t> merged_at_;
  RowKey last_key_;
  size_t last_merged_ = 0;

  uint32_t widest_interval_ = 0;
  std::array<Estimate, 3> estimates_;  // allocated, live and peak
};

}  // namespace flamekit::heap
