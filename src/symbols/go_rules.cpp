#include "symbols/go_rules.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text.h"

namespace flamekit {
namespace {

// Fields of the runtime's `g`, which its assembly and the C compiler's stubs also count on.
constexpr int32_t kThreadOfGoroutine = 48;
constexpr int32_t kSavedStackPointer = 56;
constexpr int32_t kSavedProgramCounter = 64;

// The scheduler, under `mcall` and `gogo`, works for no goroutine: the one that entered it may
// already run on another thread. A signal's handler is outermost only to Go's own tracebacks.
bool has_no_caller(const GoFrame& frame) {
  return (frame.is_outermost && frame.name != "runtime.sigtramp") ||
         frame.name == "runtime.mcall" || frame.name == "gogo";
}

// `cgocallback` leaves a frame on the goroutine's stack that leads on to the call into C.
bool may_have_left_its_stack(const GoFrame& frame) {
  return frame.writes_stack_pointer && frame.name != "runtime.cgocallback";
}

// A signal's handler makes it look as if the interrupted code had called these.
bool is_injected(const GoFrame& frame) {
  return frame.name == "runtime.asyncPreempt" || frame.name.starts_with("runtime.sigpanic");
}

class X86GoRules {
 public:
  X86GoRules(const GoFrame& frame, const GoTable& table)
      : frame_(frame),
        table_(table),
        function_(table.code_from(frame.entry)),
        instruction_(table.code_from(frame.address)) {}

  UnwindRule rule() const {
    if (frame_.name.starts_with("runtime.sigreturn")) {
      UnwindRule signal = x86_64_signal_rule();
      signal.switches_stack = true;
      return signal;
    }
    if (!may_have_left_its_stack(frame_)) return by_frame_size();
    if (frame_.name == "runtime.morestack") return in_morestack();
    if (frame_.size > 0) return is_frame_pointer_set() ? by_frame_pointer() : by_frame_size();
    return is_frameless_switch() ? in_frameless_switch() : by_frame_size();
  }

 private:
  static constexpr RegisterRoles kRoles = roles_of(Architecture::x86_64);

  UnwindRule by_frame_size() const {
    UnwindRule rule{.frame_address = {kRoles.stack_pointer, frame_.size + 8},
                    .return_address = word_at(kFrameAddress, -8),
                    .is_injected = is_injected(frame_)};
    if (frame_.size > 0 && !is_saving_frame_pointer()) {
      rule.saved.push_back({kRoles.frame_pointer, word_at(kFrameAddress, -16)});
    }
    return rule;
  }

  static UnwindRule by_frame_pointer() {
    return switching_frame_pointer_rule(Architecture::x86_64);
  }

  // `mov %rbp, N(%rsp)`. Up to Go 1.20, a prologue makes its whole frame first.
  bool is_saving_frame_pointer() const {
    return frame_.size > 0 &&
           starts_with_any(instruction_, {"\x48\x89\x6c\x24", "\x48\x89\xac\x24"});
  }

  // Not yet at `lea N(%rsp), %rbp` or `mov %rsp, %rbp`, and no longer at `add $N, %rsp; ret`.
  bool is_frame_pointer_set() const {
    const auto returns_after = [this](std::string_view start, size_t size) {
      return instruction_.starts_with(start) && instruction_.find('\xc3', size) == size;
    };
    return !is_saving_frame_pointer() &&
           !starts_with_any(instruction_,
                            {"\x48\x8d\x6c\x24", "\x48\x8d\xac\x24", "\x48\x89\xe5"}) &&
           !returns_after("\x48\x83\xc4", 4) && !returns_after("\x48\x81\xc4", 7);
  }

  // From Go 1.21 on, these start with `push %rbp`.
  bool is_frameless_switch() const {
    return (frame_.name == "runtime.systemstack" || frame_.name == "runtime.asmcgocall") &&
           !function_.starts_with('\x55') && frame_.address != frame_.entry;
  }

  // The frame pointer is still the caller's, so following it passes over that caller.
  UnwindRule in_frameless_switch() const {
    const std::string_view so_far = function_.substr(0, frame_.address - frame_.entry + 1);
    const size_t switched_call = std::min(so_far.find("\xff\xd0"), so_far.find("\xff\xd7"));
    std::optional<Formula> saved = of_goroutine(kSavedStackPointer);
    if (!saved || switched_call + 2 != so_far.size()) return by_frame_pointer();
    saved->addends.back() = 8;
    return {.frame_address = *saved,
            .return_address = word_at(kFrameAddress, -8),
            .switches_stack = true,
            .otherwise = Otherwise::frame_pointer};
  }

  // It grows the stack, or gives way to the scheduler, and then the thread has no goroutine.
  UnwindRule in_morestack() const {
    const bool is_in_call = table_.code_from(frame_.address - 4).starts_with('\xe8');
    if (!is_in_call) return by_frame_size();
    const std::optional<Formula> saved = of_goroutine(kSavedStackPointer);
    if (!saved) return {};
    return {.frame_address = *saved,
            .return_address = of_goroutine(kSavedProgramCounter),
            .switches_stack = true,
            .otherwise = Otherwise::root};
  }

  // A field of `g.m.curg`, the goroutine that the thread works for. The place of `curg` differs
  // among releases, and `systemstack` has it in its one `cmp N(%rbx), %rax` with a long N, which
  // `jne` follows.
  std::optional<Formula> of_goroutine(int32_t field) const {
    constexpr RegisterNumber kGoroutine = 14;
    constexpr size_t kSearchedBytes = 128;
    const std::optional<uint64_t> entry = table_.entry_named("runtime.systemstack");
    if (!entry) return std::nullopt;
    std::string_view code = table_.code_from(*entry).substr(0, kSearchedBytes);
    code.remove_prefix(std::min(code.find("\x48\x3b\x83"), code.size()));
    if (code.size() < 8 || code[7] != '\x75') return std::nullopt;
    const auto current = ByteReader(code.substr(3)).read<int32_t>();
    return Formula{kGoroutine, kThreadOfGoroutine, 3, {current, field, 0}};
  }

  const GoFrame& frame_;
  const GoTable& table_;
  std::string_view function_;
  std::string_view instruction_;
};

// A frame has its return address at its bottom, and the caller's frame pointer just under that.
UnwindRule arm64_go_rule(const GoFrame& frame) {
  constexpr RegisterRoles kRoles = roles_of(Architecture::arm64);
  if (frame.name == "runtime.morestack") return {};
  if (frame.size == 0) return entry_rule(Architecture::arm64);
  UnwindRule rule{.frame_address = {kRoles.stack_pointer, frame.size},
                  .return_address = word_at(kFrameAddress, -frame.size),
                  .saved = {{kRoles.frame_pointer, word_at(kFrameAddress, -frame.size - 8)}},
                  .is_injected = is_injected(frame),
                  .switches_stack = may_have_left_its_stack(frame)};
  if (rule.is_injected) {  // the handler has pushed the interrupted code's link register
    rule.frame_address.offset += 16;
    rule.return_address->offset -= 16;
    rule.saved.front().value.offset -= 16;
    rule.saved.push_back({kArm64LinkRegister, word_at(kFrameAddress, -16)});
  } else if (frame.name == "runtime.asmcgocall") {  // it has pushed the goroutine
    rule.frame_address = {
        kRoles.stack_pointer, 0, 2, {kSavedStackPointer, static_cast<int32_t>(frame.size)}};
    rule.saved.clear();  // nor is the frame pointer of any use
  } else if (rule.switches_stack) {
    rule.frame_address = {kRoles.frame_pointer, frame.size + 8};
  }
  return rule;
}

}  // namespace

UnwindRule go_rule(const GoFrame& frame, const GoTable& table, Architecture architecture) {
  if (has_no_caller(frame)) return {};
  return architecture == Architecture::arm64 ? arm64_go_rule(frame)
                                             : X86GoRules(frame, table).rule();
}

}  // namespace flamekit
