#include "formats/runtimes/memtrace/backtraces.h"

namespace flamekit::memtrace {
namespace {

constexpr Reason kShortenedBacktrace{
    Severity::warning, "memtrace-deep-backtrace",
    "memtrace cut a very deep backtrace short, so its allocation counts under a caller", ""};

// The low two bits of a word. The rest is a slot.
enum class WordKind : uint8_t { hit, hit_and_one_more, hit_and_many_more, miss };

}  // namespace

bool Backtraces::agrees_with(const CacheCheck& check) const {
  if (check.slot == CacheCheck::kNoSlot) return true;
  const auto found = cache_.find(check.slot);
  const Slot slot = found == cache_.end() ? Slot() : found->second;
  return slot.location == check.location && slot.successor == check.successor;
}

void Backtraces::decode(ByteReader& event, size_t words) {
  decoded_.clear();
  for (uint16_t slot = 0; words > 0; --words) {
    const auto word = event.read<uint16_t>();
    const auto next = static_cast<uint16_t>(word >> 2);
    cache_[slot].successor = next;
    slot = next;

    size_t predicted = 0;
    switch (static_cast<WordKind>(word & 3)) {
      case WordKind::hit: break;
      case WordKind::hit_and_one_more: predicted = 1; break;
      case WordKind::hit_and_many_more: predicted = event.read<uint8_t>(); break;
      case WordKind::miss: cache_[slot].location = event.read<uint64_t>(); break;
    }
    decoded_.push_back(cache_[slot].location);
    for (; predicted > 0; --predicted) {
      slot = cache_[slot].successor;
      decoded_.push_back(cache_[slot].location);
    }
  }
}

StackId Backtraces::read(ByteReader& event, uint64_t kept, size_t words) {
  decode(event, words);
  if (kept >= stacks_.size()) {
    // What joins the new locations to the last backtrace was never written.
    context_.diagnostics.report(kShortenedBacktrace, Place::byte(event.offset()));
    return stacks_.back();
  }
  stacks_.resize(kept + 1);
  for (const uint64_t code : decoded_) {
    const std::vector<FrameId>* frames = locations_.frames(code);
    if (frames == nullptr) event.fail("a backtrace has a location that was never defined");
    StackId stack = stacks_.back();
    for (const FrameId frame : *frames) stack = context_.profile.stack(stack, frame);
    stacks_.push_back(stack);
  }
  return stacks_.back();
}

}  // namespace flamekit::memtrace
