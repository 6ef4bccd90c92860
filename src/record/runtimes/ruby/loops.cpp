#include "record/runtimes/ruby/loops.h"

#include <algorithm>

namespace flamekit::runtimes::ruby {
namespace {

// A tag has a value, a result, a jump buffer, and the tag before it.
constexpr uint64_t kTagResult = 8;
constexpr uint64_t kTagBuffer = 16;

// x86-64 with `__builtin_setjmp` and without it, and arm64.
constexpr JumpBuffers kJumpBuffers[] = {{40, 8, 200}, {200, 56, 200}, {312, 88, 312}};

uint64_t target_of_tag(ProcessMemory& memory, uint64_t tag, const JumpBuffers& buffers) {
  return word_at(memory, tag + kTagBuffer + buffers.own_target);
}

}  // namespace

// Returns whether the chain climbed the stack to a proper end.
template <class Test>
bool Loops::collect(ProcessMemory& memory, uint64_t tag, const JumpBuffers& buffers, Test is_loop) {
  constexpr size_t kMostTags = 1 << 15;
  tags_.clear();
  for (size_t count = 0; tag != 0 && count < kMostTags; ++count) {
    if (is_loop(tag)) tags_.push_back(tag);
    const std::optional<uint64_t> previous = memory.read(tag + kTagBuffer + buffers.own_bytes);
    if (!previous || (*previous != 0 && *previous <= tag)) return false;
    tag = *previous;
  }
  return tag == 0;
}

// Only the loop sets its tag's result to nil. Others leave what was on the stack, which is seldom
// nil, and then the count is wrong.
void Loops::learn(ProcessMemory& memory, uint64_t innermost_tag, size_t expected) {
  const auto has_nil = [&](uint64_t tag) {
    return word_at(memory, tag + kTagResult) == layout_.nil;
  };
  for (const JumpBuffers& buffers : kJumpBuffers) {
    if (!collect(memory, innermost_tag, buffers, has_nil) || tags_.size() != expected) continue;
    const auto target_of = [&](uint64_t tag) { return target_of_tag(memory, tag, buffers); };
    const uint64_t target = target_of(tags_.front());
    if (target == 0 || std::ranges::count(tags_, target, target_of) != std::ssize(tags_)) continue;
    buffers_ = buffers;
    target_ = target;
    return;
  }
}

std::span<const uint64_t> Loops::find(ProcessMemory& memory, uint64_t innermost_tag,
                                      size_t expected) {
  if (expected == 0) return {};
  const auto collect_known = [&] {
    collect(memory, target_ != 0 ? innermost_tag : 0, buffers_,
            [&](uint64_t tag) { return target_of_tag(memory, tag, buffers_) == target_; });
  };
  collect_known();
  if (tags_.empty() || tags_.size() + 1 < expected) {
    learn(memory, innermost_tag, expected);
    collect_known();
  }
  return tags_;
}

}  // namespace flamekit::runtimes::ruby
