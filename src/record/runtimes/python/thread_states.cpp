#include "record/runtimes/python/thread_states.h"

#include <algorithm>

namespace flamekit::runtimes::python {
namespace {

bool is_on_stack(ProcessMemory& memory, std::span<const sampling::WalkedFrame> native,
                 uint64_t address) {
  // The kernel's frames have no stack pointer.
  const auto leaf = std::ranges::find_if(native, &sampling::WalkedFrame::stack_pointer);
  if (leaf == native.end() || address < leaf->stack_pointer) return false;
  // The unwinder may have stopped short, in a JIT's code for example. The stack then goes on until
  // the guard page under the next one.
  constexpr uint64_t kMostBytesUnwalked = 256 * 1024;
  const uint64_t walked = std::max(leaf->stack_pointer, native.back().stack_pointer);
  if (address > walked + kMostBytesUnwalked) return false;
  for (uint64_t page = walked; page < address; page += ProcessMemory::kPageBytes) {
    if (memory.page_from(page).empty()) return false;
  }
  return true;
}

}  // namespace

std::span<const uint64_t> ThreadStates::recall(const StillThread& thread,
                                               std::span<const sampling::WalkedFrame> native) {
  const auto known = threads_.find(thread.task.tid);
  if (known == threads_.end()) return {};
  states_ = known->second.states;
  keep_running(thread.memory, native);
  return states_;
}

std::span<const uint64_t> ThreadStates::search(const StillThread& thread,
                                               std::span<const sampling::WalkedFrame> native,
                                               bool is_sure) {
  // Nothing tells of a thread's end.
  constexpr size_t kMostThreadsKnown = 20'000;
  constexpr uint64_t kPatience = 32;
  if (threads_.size() > kMostThreadsKnown) threads_.clear();
  Known& known = threads_[thread.task.tid];
  const uint64_t tries = ++known.vain_searches;
  if (!is_sure && tries > kPatience && tries % kPatience != 0) return {};

  list_all(thread.memory);
  keep_running(thread.memory, native);
  thread.memory.spend_on_comparisons(states_.size() * known.states.size());
  const auto is_new = [&](uint64_t state) { return std::ranges::count(known.states, state) == 0; };
  if (std::ranges::any_of(states_, is_new)) known = {.states = states_};
  return states_;
}

// Other threads may be changing these lists.
void ThreadStates::list_all(ProcessMemory& memory) {
  constexpr size_t kMostSteps = 50'000;
  states_.clear();
  size_t steps = 0;
  for (uint64_t interpreter = memory.word(runtime_ + layout_.first_interpreter);
       interpreter != 0 && ++steps < kMostSteps;
       interpreter = memory.word(interpreter + layout_.interpreter.next)) {
    for (uint64_t state = memory.word(interpreter + layout_.interpreter.first_thread);
         state != 0 && ++steps < kMostSteps; state = memory.word(state + layout_.thread.next)) {
      states_.push_back(state);
    }
  }
}

void ThreadStates::keep_running(ProcessMemory& memory,
                                std::span<const sampling::WalkedFrame> native) {
  hosts_and_states_.clear();
  for (const uint64_t state : states_) {
    const uint64_t host = chain_.innermost_host(memory, state);
    if (is_on_stack(memory, native, host)) hosts_and_states_.emplace_back(host, state);
  }
  std::ranges::sort(hosts_and_states_);
  states_.clear();
  uint64_t last_host = 0;
  for (const auto& [host, state] : hosts_and_states_) {
    if (std::exchange(last_host, host) != host) states_.push_back(state);
  }
}

}  // namespace flamekit::runtimes::python
