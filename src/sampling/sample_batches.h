// Hands samples to a second thread in batches, so that their stacks are stored while the next ones
// are located. Both jobs wait on memory, and each takes about half of the time.
#pragma once

#include <functional>
#include <future>
#include <span>
#include <vector>

#include "sampling/located_sample.h"

namespace flamekit::sampling {

class SampleBatches {
 public:
  // Gets the samples in order, one at a time.
  using Store = std::function<void(const LocatedSample& sample, std::span<const FrameId> stack)>;

  SampleBatches(Store store, unsigned threads) : store_(std::move(store)), threads_(threads) {}

  void add(const LocatedSample& sample, std::span<const FrameId> stack);

  // Returns when all is stored.
  void drain();

 private:
  struct Batch {
    std::vector<std::pair<LocatedSample, size_t>> samples;  // with their depths
    std::vector<FrameId> locations;
  };

  void store_all(Batch& batch);

  Store store_;
  unsigned threads_;
  Batch filling_;
  Batch storing_;
  std::future<void> stored_;  // last, so that it is waited for before the rest is destroyed
};

}  // namespace flamekit::sampling
