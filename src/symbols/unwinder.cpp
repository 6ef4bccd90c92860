#include "symbols/unwinder.h"

#include <algorithm>

#include "base/wide_text.h"

namespace flamekit {
namespace {

// Every step climbs its stack, but forged switches between stacks could go round in a circle.
constexpr size_t kMostFrames = 16384;

constexpr uint64_t kLargestStack = uint64_t{1} << 30;

// One walk: the registers of the frame that it has reached.
class Walk {
 public:
  Walk(Architecture architecture, const ThreadState& start)
      : architecture_(architecture),
        roles_(roles_of(architecture)),
        start_(start),
        registers_(start.registers),
        program_counter_(start.program_counter) {}

  uint64_t program_counter() const { return program_counter_; }

  // A return address may already belong to the next line, or even to the next function.
  uint64_t code_address() const { return program_counter_ - (is_interrupted_ ? 0 : 1); }

  uint64_t frame_pointer() const { return registers_[roles_.frame_pointer]; }

  uint64_t stack_pointer() const { return registers_[roles_.stack_pointer]; }

  // The smaller a kernel's address space, the more bits are a signature, and no recording states
  // its size. So each that Linux offers is tried, if the stack lies inside it.
  CodeAtAddress find_code(const Unwinder::CodeFinder& code_at) {
    CodeAtAddress code = code_at(code_address());
    if (architecture_ != Architecture::arm64 || is_interrupted_) return code;
    for (const unsigned bits : {47U, 42U, 39U, 36U}) {
      if (code.is_mapped || stack_pointer() >> bits != 0) break;
      program_counter_ &= (uint64_t{1} << bits) - 1;
      code = code_at(code_address());
    }
    return code;
  }

  // Returns why not, if it cannot.
  std::optional<UnwindEnd> move_to_caller(const UnwindRule& rule, bool is_guess) {
    const std::optional<UnwindEnd> end = step(rule, is_guess);
    if (!end || rule.otherwise == Otherwise::nothing) return end;
    if (rule.otherwise == Otherwise::root) return UnwindEnd::root;
    return step(switching_frame_pointer_rule(architecture_), /*is_guess=*/true);
  }

  // If it stopped for want of memory: the rest of the kernel's chain, if that passes through this
  // frame's record.
  std::span<const uint64_t> chain_past(UnwindEnd end, const UnwindRule& rule) const {
    const bool lacks_memory = end == UnwindEnd::stack_cut || end == UnwindEnd::not_copied;
    if (!lacks_memory || !is_at_own_record(rule)) return {};
    std::span<const uint64_t> chain = start_.frame_pointer_chain;
    std::optional<uint64_t> record = start_.registers[roles_.frame_pointer];
    for (; record && !chain.empty(); chain = chain.subspan(1), record = load(*record)) {
      if (*record == frame_pointer()) return chain;
    }
    return {};
  }

 private:
  [[gnu::flatten]] std::optional<UnwindEnd> step(const UnwindRule& rule, bool is_guess) {
    if (!rule.return_address) return UnwindEnd::root;
    has_switched_ |= rule.switches_stack;
    const std::optional<uint64_t> frame_address = find_frame_address(rule);
    registers_[kFrameAddress] = frame_address.value_or(0);
    if (!frame_address) return why_unreadable(rule.frame_address, is_guess);
    if (!climbs(*frame_address)) [[unlikely]] {
      if (!may_switch(rule, *frame_address)) return UnwindEnd::lost;
      has_switched_ = true;
    }
    const std::optional<uint64_t> return_address = evaluate(*rule.return_address);
    if (!return_address) return why_unreadable(*rule.return_address, is_guess);
    if (*return_address == 0) return UnwindEnd::root;

    // Each formula reads this frame's registers, so none may be replaced before all are evaluated.
    callers_values_.clear();
    for (const auto& [number, value] : rule.saved) {
      // A slot under the stack pointer has been popped, so the register already has its value.
      callers_values_.push_back(evaluate(value).value_or(registers_[number]));
    }
    for (size_t i = 0; i < rule.saved.size(); ++i) {
      registers_[rule.saved[i].number] = callers_values_[i];
    }
    registers_[roles_.stack_pointer] = *frame_address;
    program_counter_ = without_signature(*return_address);
    is_interrupted_ = rule.is_signal_frame || rule.is_injected;
    knows_stack_pointer_ = !is_guess || architecture_ != Architecture::arm64;
    return std::nullopt;
  }

  // After a step that failed: whether the frame pointer leads to this frame's own return address.
  bool is_at_own_record(const UnwindRule& rule) const {
    return keeps_frame_pointer(rule, architecture_) || rule.otherwise == Otherwise::frame_pointer ||
           (architecture_ == Architecture::x86_64 &&
            frame_pointer() + 16 == registers_[kFrameAddress]);
  }

  uint64_t offset_in_stack(uint64_t address) const {
    return address - start_.registers[roles_.stack_pointer];
  }

  std::optional<uint64_t> load(uint64_t address) const {
    const std::string_view bytes = memory_from(address);
    if (bytes.size() < 8) return std::nullopt;
    return eight_bytes_at(bytes.data());
  }

  std::string_view memory_from(uint64_t address) const {
    const uint64_t offset = offset_in_stack(address);
    if (offset < start_.stack.size()) [[likely]] {
      return start_.stack.substr(offset);
    }
    // What lies under the stack pointer has been popped, and a signal may have overwritten it.
    const bool is_in_use = has_switched_ || address >= start_.registers[roles_.stack_pointer];
    return start_.read_memory && is_in_use ? start_.read_memory(address) : std::string_view();
  }

  uint64_t sum_of(const Formula& formula) const {
    return registers_[formula.base] + static_cast<uint64_t>(formula.offset);
  }

  std::optional<uint64_t> evaluate(const Formula& formula) const {
    uint64_t value = sum_of(formula);
    for (uint8_t i = 0; i < formula.loads; ++i) {
      const std::optional<uint64_t> word = load(value);
      if (!word) return std::nullopt;
      value = *word + static_cast<uint64_t>(formula.addends[i]);
    }
    return value;
  }

  // On arm64 a frame pointer may point anywhere in its frame, so following one loses the stack
  // pointer. The caller's rule says where in its own frame its record lies.
  std::optional<uint64_t> find_frame_address(const UnwindRule& rule) const {
    if (!knows_stack_pointer_ && rule.frame_address.base == roles_.stack_pointer) {
      for (const auto& [number, value] : rule.saved) {
        if (number == roles_.frame_pointer && value.base == kFrameAddress) {
          return frame_pointer() - static_cast<uint64_t>(value.offset);
        }
      }
    }
    return evaluate(rule.frame_address);
  }

  // A leaf on arm64 may use no stack at all.
  bool climbs(uint64_t frame_address) const {
    const uint64_t size = frame_address - stack_pointer();
    return size < kLargestStack && (size > 0 || is_interrupted_);
  }

  // A function that keeps its frame's address in a register which it has not saved for its caller
  // has no ordinary frame. That is how OCaml calls C, on another stack.
  bool may_switch(const UnwindRule& rule, uint64_t frame_address) const {
    if (rule.is_signal_frame) return true;
    if (frame_address == stack_pointer()) return false;
    const RegisterNumber base = rule.frame_address.base;
    return rule.switches_stack ||
           (base != roles_.stack_pointer &&
            std::ranges::count(rule.saved, base, &SavedRegister::number) == 0);
  }

  UnwindEnd why_unreadable(const Formula& formula, bool is_guess) const {
    if (has_switched_ && !start_.read_memory) return UnwindEnd::not_copied;
    if (offset_in_stack(sum_of(formula)) >= kLargestStack) return UnwindEnd::lost;
    if (start_.is_stack_cut) return UnwindEnd::stack_cut;
    // The kernel's copy also ends at a page of a large frame that has never been touched.
    return is_guess || start_.read_memory ? UnwindEnd::lost : UnwindEnd::not_copied;
  }

  // Pointer authentication signs a return address in its top bits.
  uint64_t without_signature(uint64_t address) const {
    return architecture_ == Architecture::arm64 ? address & 0xffff'ffff'ffff : address;
  }

  Architecture architecture_;
  RegisterRoles roles_;
  const ThreadState& start_;
  decltype(ThreadState::registers) registers_;
  std::vector<uint64_t> callers_values_;
  uint64_t program_counter_;
  bool is_interrupted_ = true;
  bool knows_stack_pointer_ = true;
  bool has_switched_ = false;  // to another stack than the first
};

// A trampoline or a thread's first function may be returned to without one.
bool has_made_call(const UnwindRule* rule) {
  return rule != nullptr && rule->return_address && !rule->is_signal_frame;
}

// Returns false if the chain adds nothing.
bool append_chain(std::span<const uint64_t> chain, const Unwinder::CodeFinder& code_at,
                  std::vector<uint64_t>& addresses) {
  const size_t size_before = addresses.size();
  for (const uint64_t return_address : chain) {
    if (!code_at(return_address - 1).is_mapped) break;
    addresses.push_back(return_address - 1);
  }
  return addresses.size() > size_before;
}

}  // namespace

Unwinder::Unwinder(Architecture architecture)
    : architecture_(architecture), frame_pointer_rule_(frame_pointer_rule(architecture)) {}

UnwindEnd Unwinder::unwind(const ThreadState& start, const CodeFinder& code_at,
                           std::vector<uint64_t>& addresses, std::vector<FramePointers>* pointers,
                           const GuessCheck& is_false_caller) const {
  Walk walk(architecture_, start);
  bool is_guess = false;
  for (size_t depth = 0; depth < kMostFrames; ++depth) {
    const CodeAtAddress code = walk.find_code(code_at);
    if (!code.is_mapped && depth > 0) return UnwindEnd::lost;
    if (is_guess && has_made_call(code.rule) && is_false_caller &&
        is_false_caller(addresses.back(), walk.code_address())) {
      return UnwindEnd::lost;
    }
    is_guess = code.rule == nullptr;
    const UnwindRule& rule = is_guess ? frame_pointer_rule_ : *code.rule;
    // Nothing called a signal's trampoline: the handler returns to its first instruction.
    addresses.push_back(rule.is_signal_frame ? walk.program_counter() : walk.code_address());
    if (pointers != nullptr) pointers->push_back({walk.stack_pointer(), walk.frame_pointer()});
    if (is_guess && walk.frame_pointer() == 0) return depth > 0 ? UnwindEnd::root : UnwindEnd::lost;

    if (const std::optional<UnwindEnd> end = walk.move_to_caller(rule, is_guess)) {
      return append_chain(walk.chain_past(*end, rule), code_at, addresses) ? UnwindEnd::chained
                                                                           : *end;
    }
  }
  return UnwindEnd::too_deep;
}

}  // namespace flamekit
