#include "symbols/unwind_rule.h"

#include <algorithm>

namespace flamekit {

bool keeps_frame_pointer(const UnwindRule& rule, Architecture architecture) {
  const RegisterNumber frame_pointer = roles_of(architecture).frame_pointer;
  if (rule.frame_address.base == frame_pointer) return true;
  // Rules for arm64 often go by the stack pointer, although the function has a frame record.
  return architecture == Architecture::arm64 &&
         std::ranges::count(rule.saved, frame_pointer, &SavedRegister::number) > 0;
}

UnwindRule frame_pointer_rule(Architecture architecture) {
  const RegisterNumber frame_pointer = roles_of(architecture).frame_pointer;
  return {.frame_address = {frame_pointer, 16},
          .return_address = word_at(kFrameAddress, -8),
          .saved = {{frame_pointer, word_at(kFrameAddress, -16)}}};
}

UnwindRule switching_frame_pointer_rule(Architecture architecture) {
  UnwindRule rule = frame_pointer_rule(architecture);
  rule.switches_stack = true;
  return rule;
}

UnwindRule entry_rule(Architecture architecture) {
  const RegisterNumber stack_pointer = roles_of(architecture).stack_pointer;
  if (architecture == Architecture::arm64) {
    return {.frame_address = {stack_pointer}, .return_address = Formula{kArm64LinkRegister}};
  }
  return {.frame_address = {stack_pointer, 8}, .return_address = word_at(kFrameAddress, -8)};
}

UnwindRule arm64_signal_rule() {
  constexpr RegisterNumber kStackPointer = roles_of(Architecture::arm64).stack_pointer;
  // In struct rt_sigframe, x0 to x30, sp and pc follow one another from this offset.
  const auto slot = [](int64_t index) { return word_at(kStackPointer, 312 + 8 * index); };
  UnwindRule rule{
      .frame_address = slot(kStackPointer), .return_address = slot(32), .is_signal_frame = true};
  for (RegisterNumber number = 0; number < kStackPointer; ++number) {
    rule.saved.push_back({number, slot(number)});
  }
  return rule;
}

UnwindRule x86_64_signal_rule() {
  // In struct ucontext, the registers follow one another from this offset, and then rsp and rip.
  constexpr RegisterNumber kOrder[] = {8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2};
  const auto slot = [](int64_t index) {
    return word_at(roles_of(Architecture::x86_64).stack_pointer, 40 + 8 * index);
  };
  UnwindRule rule{.frame_address = slot(15), .return_address = slot(16), .is_signal_frame = true};
  for (const RegisterNumber number : kOrder) {
    rule.saved.push_back({number, slot(std::ssize(rule.saved))});
  }
  return rule;
}

}  // namespace flamekit
