#include "sampling/sample_batches.h"

namespace flamekit::sampling {

void SampleBatches::add(const LocatedSample& sample, std::span<const FrameId> stack) {
  constexpr size_t kBatchSize = size_t{128} * 1024;
  if (threads_ == 1) return store_(sample, stack);
  filling_.samples.emplace_back(sample, stack.size());
  filling_.locations.insert(filling_.locations.end(), stack.begin(), stack.end());
  if (filling_.samples.size() + filling_.locations.size() < kBatchSize) return;
  if (stored_.valid()) stored_.get();
  std::swap(filling_, storing_);
  stored_ = std::async(std::launch::async, [this] { store_all(storing_); });
}

void SampleBatches::drain() {
  if (stored_.valid()) stored_.get();
  store_all(filling_);
}

void SampleBatches::store_all(Batch& batch) {
  std::span<const FrameId> rest = batch.locations;
  for (const auto& [sample, depth] : batch.samples) {
    store_(sample, rest.first(depth));
    rest = rest.subspan(depth);
  }
  batch.samples.clear();
  batch.locations.clear();
}

}  // namespace flamekit::sampling
