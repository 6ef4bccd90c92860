#include "record/linux/ptrace/registers.h"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include <algorithm>

namespace flamekit {
namespace {

// A 32-bit program's set is smaller.
template <class Values>
bool read_register_set(pid_t thread, uintptr_t set, Values& values) {
  iovec place{&values, sizeof values};
  return ptrace(PTRACE_GETREGSET, thread, set, &place) == 0 && place.iov_len == sizeof values;
}

}  // namespace

void Registers::store(pid_t thread) const {
  auto copy = values_;
  iovec place{&copy, sizeof copy};
  ptrace(PTRACE_SETREGSET, thread, uintptr_t{NT_PRSTATUS}, &place);
}

#ifdef __x86_64__

std::optional<Registers> Registers::of(pid_t thread) {
  Registers registers;
  if (!read_register_set(thread, NT_PRSTATUS, registers.values_)) return std::nullopt;
  return registers;
}

void Registers::fill(ThreadState& state) const {
  const user_regs_struct& r = values_;
  state.program_counter = r.rip;
  state.registers = {r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp, r.rsp,
                     r.r8,  r.r9,  r.r10, r.r11, r.r12, r.r13, r.r14, r.r15};
}

uint64_t Registers::thread_pointer() const { return values_.fs_base; }

std::optional<SystemCall> Registers::system_call() const {
  const auto number = static_cast<int64_t>(values_.orig_rax);
  if (number < 0) return std::nullopt;
  return SystemCall{number,
                    {values_.rdi, values_.rsi, values_.rdx, values_.r10},
                    static_cast<int64_t>(values_.rax)};
}

void Registers::set_result(int64_t result) { values_.rax = static_cast<uint64_t>(result); }

void Registers::repeat(const SystemCall& call) {
  constexpr uint64_t kInstructionBytes = 2;
  values_.rip -= kInstructionBytes;
  values_.rax = static_cast<uint64_t>(call.number);
  values_.rdi = call.arguments[0];
  values_.rsi = call.arguments[1];
  values_.rdx = call.arguments[2];
  values_.r10 = call.arguments[3];
}

#else

#if defined(__aarch64__)

std::optional<Registers> Registers::of(pid_t thread) {
  Registers registers;
  if (!read_register_set(thread, NT_PRSTATUS, registers.values_)) return std::nullopt;
  read_register_set(thread, NT_ARM_TLS, registers.thread_pointer_);
  return registers;
}

void Registers::fill(ThreadState& state) const {
  state.program_counter = values_.pc;
  std::ranges::copy(values_.regs, state.registers.begin());
  state.registers[roles_of(Architecture::arm64).stack_pointer] = values_.sp;
}

uint64_t Registers::thread_pointer() const { return thread_pointer_; }

#else

std::optional<Registers> Registers::of(pid_t /*thread*/) { return std::nullopt; }
void Registers::fill(ThreadState& /*state*/) const {}
uint64_t Registers::thread_pointer() const { return 0; }

#endif

std::optional<SystemCall> Registers::system_call() const { return std::nullopt; }
void Registers::set_result(int64_t /*result*/) {}
void Registers::repeat(const SystemCall& /*call*/) {}

#endif

}  // namespace flamekit
