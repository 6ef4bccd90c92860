#include "sampling/stack_reader.h"

namespace flamekit::sampling {

std::span<const FrameId> StackReader::read(const ThreadStack& stack, const AddressSpace& memory) {
  located_.clear();
  was_cut_ = false;
  for (const auto& [owner, address] : stack.system_frames) {
    located_.push_back(owner == SystemCode::kernel ? maps_.locate_in_kernel(address)
                                                   : maps_.locate_elsewhere(owner));
  }
  broken_.count_sample(stack.has_callers);

  if (stack.state != nullptr) {
    unwind(stack, memory);
  } else if (stack.has_foreign_state) {
    append_addresses(stack.chain, memory);
    mark(Breakage::unsupported);
  } else if (!stack.open_calls.empty()) {
    if (!stack.chain.empty()) append_addresses(stack.chain.first(1), memory);
    append_addresses(stack.open_calls, memory);
  } else {
    append_chain(stack.chain, memory, located_);
    if (stack.most_chain_frames) judge_chain(stack);
  }
  if (was_cut_) mark_missing_root();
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
    was_cut_ = true;
    return mark(Breakage::too_deep);
  }
  for (size_t frame = located_.size(); frame-- > leaf;) {
    if (locations_.is_mapped(located_[frame])) {
      return mark(frame == leaf ? Breakage::chain_end_at_leaf : Breakage::chain_end,
                  located_[frame]);
    }
  }
}

UnwindEnd StackReader::run_unwinder(const ThreadState& state, const AddressSpace& memory,
                                    std::vector<FramePointers>* pointers) {
  const auto is_false_caller = [&](uint64_t callee, uint64_t caller) {
    return locations_.is_false_caller(maps_.locate(memory, callee), maps_.locate(memory, caller));
  };
  if (!unwinder_) unwinder_.emplace(machine_.architecture);
  const auto code_at = [&](uint64_t address) {
    const FrameId location = maps_.locate(memory, address);
    return CodeAtAddress{locations_.is_mapped(location), locations_.unwind_rule(location)};
  };
  unwound_.clear();
  return unwinder_->unwind(state, code_at, unwound_, pointers, is_false_caller);
}

void StackReader::unwind(const ThreadStack& stack, const AddressSpace& memory) {
  const UnwindEnd end = run_unwinder(*stack.state, memory);
  append_addresses(unwound_, memory);

  if (end == UnwindEnd::chained) judge_chain(stack);
  if (end == UnwindEnd::stack_cut) mark(Breakage::cut);
  if (end == UnwindEnd::not_copied) mark(Breakage::not_copied);
  if (end == UnwindEnd::stack_cut || end == UnwindEnd::not_copied) was_cut_ = true;
  if (end == UnwindEnd::lost || end == UnwindEnd::too_deep) count_unfinished(end, located_.back());
}

void StackReader::walk(const ThreadState& state, const AddressSpace& memory, WalkedStack& stack) {
  pointers_.clear();
  stack.end = run_unwinder(state, memory, &pointers_);
  stack.frames.clear();
  for (size_t i = 0; i < pointers_.size(); ++i) {
    stack.frames.push_back(
        {maps_.locate(memory, unwound_[i]), unwound_[i], pointers_[i].stack, pointers_[i].frame});
  }
  stack.last_reached = stack.frames.back().location;
}

std::span<const FrameId> StackReader::read(const WalkedStack& stack) {
  located_.clear();
  for (const WalkedFrame& frame : stack.frames) located_.push_back(frame.location);
  broken_.count_sample(/*has_stack=*/true);
  if (stack.end != UnwindEnd::root) count_unfinished(stack.end, stack.last_reached);
  return located_;
}

void StackReader::count_unfinished(UnwindEnd end, FrameId last) {
  end == UnwindEnd::too_deep ? mark(Breakage::endless) : mark(Breakage::lost, last);
  mark_missing_root();
}

// Without it, such stacks would scatter over as many roots as they have last frames. A file's
// stacks stay as perf itself shows them.
void StackReader::mark_missing_root() {
  if (!machine_.is_live()) return;
  located_.push_back(named_code_.locate("", {"[truncated]"}, FrameKind::user, SymbolKind::native));
}

}  // namespace flamekit::sampling
