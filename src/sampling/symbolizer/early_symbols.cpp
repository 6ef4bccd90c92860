#include "sampling/symbolizer/early_symbols.h"

#include <csignal>

namespace flamekit::sampling {

void EarlySymbols::look_up() {
  await();
  while (sources_.size() < locations_.size()) {
    const FrameId id = sources_.add({});
    const auto [entry, is_new] = twins_.try_emplace(locations_[id].image);
    Twin& twin = entry->second;
    if (is_new) twin.image = locations_.image_of(id).twin();
    if (!twin.image) continue;
    twin.wanted.push_back(id);
    twin.places.push_back(locations_[id].place);
  }
  answered_ = std::async(std::launch::async, [this] { answer_all(); });
}

void EarlySymbols::answer_all() {
  // The sampler waits for this one, which must not go to another thread.
  sigset_t news_of_children;
  sigemptyset(&news_of_children);
  sigaddset(&news_of_children, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &news_of_children, nullptr);

  for (auto& [id, twin] : twins_) {
    if (twin.wanted.empty()) continue;
    std::vector<SourceFrames> found = twin.image->frames_at_each(twin.places, /*with_lines=*/true);
    for (size_t i = 0; i < found.size(); ++i) sources_[twin.wanted[i]] = std::move(found[i]);
    twin.wanted.clear();
    twin.places.clear();
  }
}

bool EarlySymbols::is_ready() const {
  return !answered_.valid() ||
         answered_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void EarlySymbols::await() {
  if (answered_.valid()) answered_.get();
}

}  // namespace flamekit::sampling
