#include "symbols/unwinder.h"

#include "base/bytes.h"

namespace flamekit {
namespace {

// Only forged signal frames can go round in a circle: every other step climbs the stack.
constexpr size_t kMostFrames = 16384;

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

  // Returns why not, if it cannot move to the caller.
  std::optional<UnwindEnd> step(const UnwindRule& rule, bool is_guess) {
    if (!rule.return_address) return UnwindEnd::root;
    const std::optional<uint64_t> frame_address = find_frame_address(rule);
    if (!frame_address) return why_unreadable(rule.frame_address);
    if (!rule.is_signal_frame && !climbs(*frame_address)) return UnwindEnd::lost;
    registers_[kFrameAddress] = *frame_address;
    const std::optional<uint64_t> return_address = evaluate(*rule.return_address);
    if (!return_address) return why_unreadable(*rule.return_address);
    if (*return_address == 0) return UnwindEnd::root;

    auto callers = registers_;
    for (const auto& [number, value] : rule.saved) {
      // A slot under the stack pointer has been popped, so the register already has its value.
      callers[number] = evaluate(value).value_or(callers[number]);
    }
    callers[roles_.stack_pointer] = *frame_address;
    registers_ = callers;
    program_counter_ = without_signature(*return_address);
    is_interrupted_ = rule.is_signal_frame;
    knows_stack_pointer_ = !is_guess || architecture_ != Architecture::arm64;
    return std::nullopt;
  }

  // The rest of the kernel's chain, if that passes through this frame's record.
  std::span<const uint64_t> chain_from_here() const {
    std::span<const uint64_t> chain = start_.frame_pointer_chain;
    std::optional<uint64_t> record = start_.registers[roles_.frame_pointer];
    for (; record && !chain.empty(); chain = chain.subspan(1), record = load(*record)) {
      if (*record == frame_pointer()) return chain;
    }
    return {};
  }

 private:
  uint64_t offset_in_stack(uint64_t address) const {
    return address - start_.registers[roles_.stack_pointer];
  }

  std::optional<uint64_t> load(uint64_t address) const {
    const std::string_view bytes = memory_from(address);
    if (bytes.size() < 8) return std::nullopt;
    return ByteReader(bytes).read<uint64_t>();
  }

  std::string_view memory_from(uint64_t address) const {
    const uint64_t offset = offset_in_stack(address);
    if (offset < start_.stack.size()) [[likely]] {
      return start_.stack.substr(offset);
    }
    // What lies under the stack pointer has been popped, and a signal may have overwritten it.
    const bool is_in_use = address >= start_.registers[roles_.stack_pointer];
    return start_.read_memory && is_in_use ? start_.read_memory(address) : std::string_view();
  }

  uint64_t sum_of(const Formula& formula) const {
    return registers_[formula.base] + static_cast<uint64_t>(formula.offset);
  }

  std::optional<uint64_t> evaluate(const Formula& formula) const {
    if (!formula.loads) return sum_of(formula);
    const std::optional<uint64_t> word = load(sum_of(formula));
    return word ? std::optional(*word + static_cast<uint64_t>(formula.addend)) : std::nullopt;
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
    return is_interrupted_ ? frame_address >= stack_pointer() : frame_address > stack_pointer();
  }

  UnwindEnd why_unreadable(const Formula& formula) const {
    constexpr uint64_t kLargestStack = uint64_t{1} << 30;
    const bool is_above = offset_in_stack(sum_of(formula)) < kLargestStack;
    return start_.is_stack_cut && is_above ? UnwindEnd::stack_cut : UnwindEnd::lost;
  }

  // Pointer authentication signs a return address in its top bits.
  uint64_t without_signature(uint64_t address) const {
    return architecture_ == Architecture::arm64 ? address & 0xffff'ffff'ffff : address;
  }

  Architecture architecture_;
  RegisterRoles roles_;
  const ThreadState& start_;
  decltype(ThreadState::registers) registers_;
  uint64_t program_counter_;
  bool is_interrupted_ = true;
  bool knows_stack_pointer_ = true;
};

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
                           std::vector<uint64_t>& addresses,
                           std::vector<uint64_t>* stack_pointers) const {
  Walk walk(architecture_, start);
  for (size_t depth = 0; depth < kMostFrames; ++depth) {
    const CodeAtAddress code = code_at(walk.code_address());
    if (!code.is_mapped && depth > 0) return UnwindEnd::lost;
    const bool is_guess = code.rule == nullptr;
    const UnwindRule& rule = is_guess ? frame_pointer_rule_ : *code.rule;
    // Nothing called a signal's trampoline: the handler returns to its first instruction.
    addresses.push_back(rule.is_signal_frame ? walk.program_counter() : walk.code_address());
    if (stack_pointers != nullptr) stack_pointers->push_back(walk.stack_pointer());
    if (is_guess && walk.frame_pointer() == 0) return depth > 0 ? UnwindEnd::root : UnwindEnd::lost;

    const std::optional<UnwindEnd> end = walk.step(rule, is_guess);
    if (!end) continue;
    if (*end == UnwindEnd::stack_cut && keeps_frame_pointer(rule, architecture_) &&
        append_chain(walk.chain_from_here(), code_at, addresses)) {
      return UnwindEnd::chained;
    }
    return *end;
  }
  return UnwindEnd::lost;
}

}  // namespace flamekit
