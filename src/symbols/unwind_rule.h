// How to get from the registers at one address to those of the caller.
//
// DWARF says this with programs. They are run once for each address, which leaves only sums and
// loads for each sample. Registers have their DWARF numbers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace flamekit {

enum class Architecture : uint8_t { other, x86_64, arm64 };

using RegisterNumber = uint8_t;

// Not a register: the stack pointer as it was before the call, DWARF's CFA.
inline constexpr RegisterNumber kFrameAddress = 32;

struct RegisterRoles {
  RegisterNumber frame_pointer;
  RegisterNumber stack_pointer;
  RegisterNumber count;
};

constexpr RegisterRoles roles_of(Architecture architecture) {
  return architecture == Architecture::arm64 ? RegisterRoles{29, 31, 32} : RegisterRoles{6, 7, 16};
}

inline constexpr RegisterNumber kArm64LinkRegister = 30;

// `base + offset`; and then, for each load, the word at that address plus the load's addend.
struct Formula {
  RegisterNumber base = kFrameAddress;
  int64_t offset = 0;
  uint8_t loads = 0;
  std::array<int32_t, 3> addends{};

  bool operator==(const Formula&) const = default;
};

constexpr Formula word_at(RegisterNumber base, int64_t offset) { return {base, offset, 1}; }

struct SavedRegister {
  RegisterNumber number;
  Formula value;
};

// What holds for a frame whose rule leads to memory that is not at hand.
enum class Otherwise : uint8_t { nothing, root, frame_pointer };

struct UnwindRule {
  Formula frame_address;
  std::optional<Formula> return_address;  // a thread's first function has none
  std::vector<SavedRegister> saved;       // the caller has all the others as they are

  // The caller was interrupted, so its address is that of an instruction that has yet to run.
  bool is_signal_frame = false;  // the trampoline that a handler returns to
  bool is_injected = false;      // a function that a handler has made it call

  bool switches_stack = false;  // the caller's frame may lie anywhere
  Otherwise otherwise = Otherwise::nothing;
};

bool keeps_frame_pointer(const UnwindRule& rule, Architecture architecture);

// For code that starts by pushing the frame pointer and then points it there.
UnwindRule frame_pointer_rule(Architecture architecture);

// The same, where the frame pointer may lead to another stack.
UnwindRule switching_frame_pointer_rule(Architecture architecture);

// For code that has not touched the stack since it was called, such as a PLT stub.
UnwindRule entry_rule(Architecture architecture);

// For arm64's return from a signal handler, for which the kernel gives no rule.
UnwindRule arm64_signal_rule();

// The same for x86-64, where the program brings that code, as a rule by way of libc.
UnwindRule x86_64_signal_rule();

}  // namespace flamekit
