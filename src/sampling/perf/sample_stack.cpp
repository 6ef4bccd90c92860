#include "sampling/perf/sample_stack.h"

#include <algorithm>

namespace flamekit::sampling {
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

SystemCode owner_in(CpuMode mode) {
  switch (mode) {
    case CpuMode::kernel: return SystemCode::kernel;
    case CpuMode::hypervisor: return SystemCode::hypervisor;
    case CpuMode::guest_user: return SystemCode::guest_user;
    default: return SystemCode::guest_kernel;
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

}  // namespace

bool is_chain_marker(uint64_t word) { return word >= kLowestMarker; }

ThreadStack SampleStack::read(Architecture architecture, const Event& event, CpuMode mode,
                              const SampleRecord& sample) {
  system_frames_.clear();
  user_chain_.clear();
  deferred_.reset();
  split_chain(sample.chain, mode);
  if (system_frames_.empty() && user_chain_.empty() && sample.ip && !deferred_) {
    split_chain({&*sample.ip, 1}, mode);
  }
  ThreadStack stack{.system_frames = system_frames_,
                    .open_calls = sample.lbr_calls,
                    .chain = user_chain_,
                    .has_callers = event.has(Field::call_chain) || !sample.chain.empty()};
  if (event.has(Field::call_chain)) stack.most_chain_frames = event.most_chain_frames;

  // A kernel thread has no user registers.
  if (!event.has(Field::user_stack) || sample.registers.empty()) return stack;
  stack.has_foreign_state = architecture == Architecture::other || !sample.is_64_bit;
  if (!stack.has_foreign_state) {
    read_state(architecture, event, sample);
    stack.state = &state_;
  }
  return stack;
}

void SampleStack::split_chain(std::span<const uint64_t> chain, CpuMode mode) {
  for (size_t i = 0; i < chain.size(); ++i) {
    const uint64_t word = chain[i];
    if (word == kDeferredMarker && i + 1 < chain.size()) {
      deferred_ = chain[++i];
    } else if (is_chain_marker(word)) {
      mode = mode_after(word);
    } else if (mode == CpuMode::user || mode == CpuMode::unknown) {
      const auto rest = chain.subspan(i);
      const auto end = std::ranges::find_if(rest, [](uint64_t at) { return is_chain_marker(at); });
      user_chain_.insert(user_chain_.end(), rest.begin(), end);
      i += static_cast<size_t>(end - rest.begin()) - 1;
    } else {
      system_frames_.push_back({owner_in(mode), word});
    }
  }
}

void SampleStack::read_state(Architecture architecture, const Event& event,
                             const SampleRecord& sample) {
  state_ = {.stack = sample.stack, .is_stack_cut = sample.is_stack_cut};
  if (!user_chain_.empty()) state_.frame_pointer_chain = std::span(user_chain_).subspan(1);
  uint64_t mask = event.register_mask;
  for (const uint64_t value : sample.registers) {
    const int number = dwarf_number(architecture, std::countr_zero(mask));
    mask &= mask - 1;
    if (number == kProgramCounter) state_.program_counter = value;
    if (number >= 0) state_.registers[static_cast<size_t>(number)] = value;
  }
}

}  // namespace flamekit::sampling
