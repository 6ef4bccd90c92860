#include "record/runtimes/jvm/java_threads.h"

namespace flamekit::runtimes::jvm {

std::optional<uint64_t> JavaThreads::find(ProcessMemory& memory, uint64_t stack_pointer) const {
  const auto found = by_stack_base_.upper_bound(stack_pointer);
  if (found == by_stack_base_.end()) return std::nullopt;
  const auto [base, thread] = *found;
  const bool is_its_stack = fields_.stack_base.of(memory, thread) == base &&
                            base - stack_pointer <= fields_.stack_size.of(memory, thread);
  return is_its_stack ? std::optional(thread) : std::nullopt;
}

JavaThreads::ByStackBase JavaThreads::list(ProcessMemory& memory) const {
  constexpr uint64_t kMostThreads = 32768;
  const uint64_t list = fields_.list.of(memory);
  const uint64_t items = fields_.list_items.of(memory, list);
  const uint64_t count =
      list != 0 ? fields_.list_length.of(memory, list) : fields_.count.of(memory);
  ByStackBase threads;
  uint64_t linked = fields_.first.of(memory);
  for (uint64_t i = 0; i < std::min(count, kMostThreads); ++i) {
    const uint64_t thread = list != 0 ? memory.word(items + 8 * i) : linked;
    threads[fields_.stack_base.of(memory, thread)] = thread;
    linked = fields_.next.of(memory, thread);
  }
  return threads;
}

std::optional<uint64_t> JavaThreads::anchor_of(const Glance& glance, uint64_t stack_pointer) {
  ProcessMemory& memory = glance.memory;
  std::optional<uint64_t> thread = find(memory, stack_pointer);
  if (!thread && listed_epoch_ != glance.epoch) {
    const uint64_t state =
        mix_hash(fields_.list.of(memory) + fields_.first.of(memory), fields_.count.of(memory));
    // A thread that is just starting has no stack yet.
    if (state == listed_state_ && !by_stack_base_.contains(0)) return std::nullopt;
    by_stack_base_ = list(memory);
    listed_state_ = state;
    listed_epoch_ = glance.epoch;
    thread = find(memory, stack_pointer);
  }
  return thread ? std::optional(*thread + fields_.anchor.offset) : std::nullopt;
}

}  // namespace flamekit::runtimes::jvm
