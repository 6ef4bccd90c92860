#include "sampling/stack_reader.h"

#include <algorithm>

namespace flamekit::perf_data {
namespace {

// A chain says whose frames follow with small negative numbers.
constexpr uint64_t marker(int64_t number) { return static_cast<uint64_t>(number); }
constexpr uint64_t kLowestMarker = marker(-4095);
constexpr uint64_t kDeferredMarker = marker(-640);

CpuMode mode_after(uint64_t chain_marker) {
  switch (chain_marker) {
    case marker(-32): return CpuMode::hypervisor;
    case marker(-128): return CpuMode::kernel;
    case marker(-512): return CpuMode::user;
    case marker(-2560): return CpuMode::guest_user;
    default: return CpuMode::guest_kernel;
  }
}

constexpr int kProgramCounter = -1;
constexpr int kUnusedRegister = -2;

// From perf's number for a register to DWARF's.
int dwarf_number(Architecture architecture, int number) {
  if (architecture == Architecture::arm64) {
    if (number == 32) return kProgramCounter;
    return number < 32 ? number : kUnusedRegister;
  }
  constexpr int kFirstRegisters[] = {0, 3, 2, 1, 4, 5, 6, 7, kProgramCounter};
  if (number < std::ssize(kFirstRegisters)) return kFirstRegisters[number];
  return number >= 16 && number < 24 ? number - 8 : kUnusedRegister;
}

ThreadState state_of(Architecture architecture, const Event& event, const SampleRecord& sample) {
  ThreadState state{.stack = sample.stack, .is_stack_cut = sample.is_stack_cut};
  uint64_t mask = event.register_mask;
  for (const uint64_t value : sample.registers) {
    const int number = dwarf_number(architecture, std::countr_zero(mask));
    mask &= mask - 1;
    if (number == kProgramCounter) state.program_counter = value;
    if (number >= 0) state.registers[static_cast<size_t>(number)] = value;
  }
  return state;
}

}  // namespace

// Locates all but the user frames, whose addresses go to `user_chain_`.
void StackReader::split_chain(std::span<const uint64_t> chain, CpuMode mode) {
  for (size_t i = 0; i < chain.size(); ++i) {
    const uint64_t address = chain[i];
    if (address == kDeferredMarker && i + 1 < chain.size()) {
      stack_.deferred = chain[++i];
    } else if (address >= kLowestMarker) {
      mode = mode_after(address);
    } else if (mode == CpuMode::user || mode == CpuMode::unknown) {
      const auto rest = chain.subspan(i);
      const auto end = std::ranges::find_if(rest, [](uint64_t a) { return a >= kLowestMarker; });
      user_chain_.insert(user_chain_.end(), rest.begin(), end);
      i += static_cast<size_t>(end - rest.begin()) - 1;
    } else {
      stack_.locations.push_back(mode == CpuMode::kernel ? maps_.locate_in_kernel(address)
                                                         : maps_.locate_elsewhere(mode));
    }
  }
}

const LocatedStack& StackReader::read(const Event& event, CpuMode mode, const SampleRecord& sample,
                                      const AddressSpace& memory) {
  stack_.locations.clear();
  stack_.deferred.reset();
  user_chain_.clear();
  split_chain(sample.chain, mode);
  if (stack_.locations.empty() && user_chain_.empty() && sample.ip && !stack_.deferred) {
    split_chain({&*sample.ip, 1}, mode);
  }
  kernel_frames_ = stack_.locations.size();
  broken_.count_sample(event.has(Field::call_chain) || !sample.chain.empty());

  if (event.has(Field::user_stack) && unwind(event, sample, memory)) return stack_;
  if (!sample.lbr_calls.empty()) {
    if (!user_chain_.empty()) stack_.locations.push_back(maps_.locate(memory, user_chain_.front()));
    for (const uint64_t call : sample.lbr_calls)
      stack_.locations.push_back(maps_.locate(memory, call));
    return stack_;
  }
  append_chain(user_chain_, memory, stack_.locations);
  if (event.has(Field::call_chain)) judge_chain(event, stack_.locations.size() - kernel_frames_);
  return stack_;
}

void StackReader::append_chain(std::span<const uint64_t> chain, const AddressSpace& memory,
                               std::vector<FrameId>& locations) {
  size_t count = locations.size();
  locations.resize(count + chain.size());
  for (size_t i = 0; i < chain.size(); ++i) {
    if (chain[i] == 0 || chain[i] >= kLowestMarker) continue;
    // A return address may already belong to the next line, or even to the next function.
    locations[count++] = maps_.locate(memory, chain[i] - (i == 0 ? 0 : 1));
  }
  locations.resize(count);
}

void StackReader::judge_chain(const Event& event, size_t user_frames) {
  if (kernel_frames_ + user_chain_.size() >= event.most_chain_frames) return broken_.add_too_deep();
  for (; user_frames > 0; --user_frames) {
    const FrameId outermost = stack_.locations[kernel_frames_ + user_frames - 1];
    if (locations_.is_mapped(outermost)) return broken_.add_chain_end(outermost, user_frames == 1);
  }
}

// Returns false if the sample has nothing to unwind, as a kernel thread's has not.
bool StackReader::unwind(const Event& event, const SampleRecord& sample,
                         const AddressSpace& memory) {
  if (sample.registers.empty()) return false;
  if (machine_.architecture == Architecture::other || !sample.is_64_bit) {
    broken_.add_unsupported();
    for (const uint64_t address : user_chain_)
      stack_.locations.push_back(maps_.locate(memory, address));
    return true;
  }
  if (!unwinder_) unwinder_.emplace(machine_.architecture);
  ThreadState state = state_of(machine_.architecture, event, sample);
  if (!user_chain_.empty()) state.frame_pointer_chain = std::span(user_chain_).subspan(1);
  const auto code_at = [&](uint64_t address) {
    const FrameId location = maps_.locate(memory, address);
    return CodeAtAddress{locations_.is_mapped(location), locations_.unwind_rule(location)};
  };
  unwound_.clear();
  const UnwindEnd end = unwinder_->unwind(state, code_at, unwound_);
  for (const uint64_t address : unwound_) stack_.locations.push_back(maps_.locate(memory, address));

  if (end == UnwindEnd::chained) judge_chain(event, unwound_.size());
  if (end == UnwindEnd::stack_cut) broken_.add_cut();
  if (end == UnwindEnd::lost) broken_.add_lost(stack_.locations.back());
  return true;
}

}  // namespace flamekit::perf_data
