#include "record/runtimes/ruby/threads.h"

namespace flamekit::runtimes::ruby {
namespace {

constexpr size_t kMostThreads = 1 << 16;

// The other nodes of a circular list. One of them may be its head.
std::vector<uint64_t> nodes_after(ProcessMemory& memory, uint64_t start) {
  std::vector<uint64_t> nodes;
  uint64_t node = word_at(memory, start);
  for (; node != 0 && node != start && nodes.size() < kMostThreads; node = word_at(memory, node)) {
    nodes.push_back(node);
  }
  return nodes;
}

std::optional<Fiber> fiber_at(ProcessMemory& memory, uint64_t address, uint64_t thread) {
  const auto context = memory.read<ExecutionContext>(address);
  if (!context || context->thread != thread) return std::nullopt;
  return Fiber{address, *context};
}

}  // namespace

bool Threads::is_thread(ProcessMemory& memory, uint64_t address) const {
  return word_at(memory, address + kThreadVm) == vm_.address;
}

std::optional<Fiber> Threads::fiber_of(ProcessMemory& memory, uint64_t thread) const {
  if (!is_thread(memory, thread)) return std::nullopt;
  return fiber_at(memory, word_at(memory, thread + vm_.layout->thread_context), thread);
}

bool Threads::is_on_stack_of(ProcessMemory& memory, const Fiber& fiber, uint64_t address) const {
  const uint64_t machine = fiber.address + vm_.layout->context_machine_stack;
  return word_at(memory, machine) - address <= word_at(memory, machine + 2 * kWord);
}

// Each Ractor has the head of a list of threads, and a node in the VM's list of Ractors. The main
// one, which is the first, shows how far apart those two are.
std::vector<uint64_t> Threads::list_threads(ProcessMemory& memory) const {
  const uint64_t main_thread = word_at(memory, vm_.address + kVmMainThread);
  std::vector<uint64_t> threads = nodes_after(memory, main_thread);
  const auto head =
      std::ranges::find_if(threads, [&](uint64_t node) { return !is_thread(memory, node); });
  if (head == threads.end()) return {main_thread};
  const uint64_t main_head = std::exchange(*head, main_thread);

  const std::vector<uint64_t> ractors = nodes_after(memory, vm_.address + kVmRactors);
  for (size_t i = 1; i < ractors.size() && threads.size() < kMostThreads; ++i) {
    const std::vector<uint64_t> more = nodes_after(memory, main_head + (ractors[i] - ractors[0]));
    threads.insert(threads.end(), more.begin(), more.end());
  }
  return threads;
}

std::optional<Fiber> Threads::running(ProcessMemory& memory, int32_t tid, uint64_t stack_pointer) {
  const auto native_of = [&](uint64_t thread) {
    return word_at(memory, thread + vm_.layout->thread_native);
  };
  if (const auto known = bindings_.find(tid); known != bindings_.end()) {
    const Binding& binding = known->second;
    const std::optional<Fiber> fiber = fiber_of(memory, binding.thread);
    if (fiber && fiber->context.stack != 0 && native_of(binding.thread) == binding.native) {
      return fiber;
    }
    bindings_.erase(known);
  }
  for (const uint64_t thread : list_threads(memory)) {
    const std::optional<Fiber> fiber = fiber_of(memory, thread);
    if (!fiber || !is_on_stack_of(memory, *fiber, stack_pointer)) continue;
    if (bindings_.size() >= kMostThreads) bindings_.clear();
    bindings_[tid] = {thread, native_of(thread)};
    return fiber;
  }
  return std::nullopt;
}

// An rb_fiber_t holds its context, the fiber that resumed it, and then the one that it resumes.
std::optional<Fiber> Threads::resumer_of(ProcessMemory& memory, const Fiber& fiber,
                                         const JumpBuffers& buffers) const {
  const uint64_t member = vm_.layout->fiber_resumer + buffers.own_bytes + buffers.library_bytes;
  const uint64_t self = fiber.context.fiber;
  const uint64_t other = word_at(memory, self + member);
  if (other == 0 || word_at(memory, other + member + kWord) != self) return std::nullopt;
  return fiber_at(memory, other + (fiber.address - self), fiber.context.thread);
}

}  // namespace flamekit::runtimes::ruby
