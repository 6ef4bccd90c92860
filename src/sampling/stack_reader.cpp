#include "sampling/stack_reader.h"

namespace flamekit::sampling {

std::span<const FrameId> StackReader::read(const ThreadStack& stack, const AddressSpace& memory) {
  located_.clear();
  for (const auto& [owner, address] : stack.system_frames) {
    located_.push_back(owner == SystemCode::kernel ? maps_.locate_in_kernel(address)
                                                   : maps_.locate_elsewhere(owner));
  }
  broken_.count_sample(stack.has_callers);

  if (stack.state != nullptr) {
    unwind(stack, memory);
  } else if (stack.has_foreign_state) {
    broken_.add_unsupported();
    append_addresses(stack.chain, memory);
  } else if (!stack.open_calls.empty()) {
    if (!stack.chain.empty()) append_addresses(stack.chain.first(1), memory);
    append_addresses(stack.open_calls, memory);
  } else {
    append_chain(stack.chain, memory, located_);
    if (stack.most_chain_frames) judge_chain(stack);
  }
  return located_;
}

void StackReader::append_addresses(std::span<const uint64_t> addresses,
                                   const AddressSpace& memory) {
  for (const uint64_t address : addresses) located_.push_back(maps_.locate(memory, address));
}

void StackReader::append_chain(std::span<const uint64_t> chain, const AddressSpace& memory,
                               std::vector<FrameId>& locations) {
  size_t count = locations.size();
  locations.resize(count + chain.size());
  for (size_t i = 0; i < chain.size(); ++i) {
    if (chain[i] == 0) continue;
    // A return address may already belong to the next line, or even to the next function.
    locations[count++] = maps_.locate(memory, chain[i] - (i == 0 ? 0 : 1));
  }
  locations.resize(count);
}

// A chain that went astray ends in stray addresses, so its real end is its last mapped frame.
void StackReader::judge_chain(const ThreadStack& stack) {
  const size_t leaf = stack.system_frames.size();
  if (leaf + stack.chain.size() >= stack.most_chain_frames.value_or(SIZE_MAX)) {
    return broken_.add_too_deep();
  }
  for (size_t frame = located_.size(); frame-- > leaf;) {
    if (locations_.is_mapped(located_[frame])) {
      return broken_.add_chain_end(located_[frame], frame == leaf);
    }
  }
}

void StackReader::unwind(const ThreadStack& stack, const AddressSpace& memory) {
  if (!unwinder_) unwinder_.emplace(machine_.architecture);
  const auto code_at = [&](uint64_t address) {
    const FrameId location = maps_.locate(memory, address);
    return CodeAtAddress{locations_.is_mapped(location), locations_.unwind_rule(location)};
  };
  unwound_.clear();
  const UnwindEnd end = unwinder_->unwind(*stack.state, code_at, unwound_);
  append_addresses(unwound_, memory);

  if (end == UnwindEnd::chained) judge_chain(stack);
  if (end == UnwindEnd::stack_cut) broken_.add_cut();
  if (end == UnwindEnd::lost) broken_.add_lost(located_.back());
}

}  // namespace flamekit::sampling
