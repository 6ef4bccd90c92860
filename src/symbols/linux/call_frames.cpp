#include "symbols/linux/call_frames.h"

#include <dwarf.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <span>

namespace flamekit {
namespace {

// Runs a DWARF expression on formulas in place of numbers. The program counter is the one register
// that is known, which is all that a PLT's expression needs.
class FormulaMaker {
 public:
  FormulaMaker(Architecture architecture, uint64_t address)
      : architecture_(architecture), address_(address) {}

  std::optional<Formula> run(std::span<const Dwarf_Op> expression, bool gives_location) {
    terms_.clear();
    for (const Dwarf_Op& operation : expression) {
      if (operation.atom == DW_OP_stack_value || operation.atom == DW_OP_regx)
        gives_location = false;
      if (!apply(operation)) return std::nullopt;
    }
    if (terms_.empty() || (gives_location && !load()) || is_constant(terms_.back())) {
      return std::nullopt;
    }
    return terms_.back();
  }

 private:
  static constexpr RegisterNumber kZero = UINT8_MAX;  // the base of a constant

  static bool is_constant(const Formula& term) { return term.base == kZero; }

  bool apply(const Dwarf_Op& operation) {
    const uint8_t atom = operation.atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) return push(kZero, uint64_t{atom} - DW_OP_lit0);
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts) return push(kZero, operation.number);
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
      return push_register(uint64_t{atom} - DW_OP_breg0, operation.number);
    }
    switch (atom) {
      case DW_OP_bregx: return push_register(operation.number, operation.number2);
      case DW_OP_regx: return push_register(operation.number, 0);
      case DW_OP_call_frame_cfa: return push(kFrameAddress, 0);
      case DW_OP_plus_uconst: return add(operation.number);
      case DW_OP_deref: return load();
      case DW_OP_stack_value: return true;
      default: return combine(atom);
    }
  }

  bool push(RegisterNumber base, uint64_t offset) {
    terms_.push_back({base, static_cast<int64_t>(offset)});
    return true;
  }

  bool push_register(uint64_t number, uint64_t offset) {
    const RegisterNumber count = roles_of(architecture_).count;
    if (number == count) return push(kZero, address_ + offset);  // on both, the program counter
    return number < count && push(static_cast<RegisterNumber>(number), offset);
  }

  bool add(uint64_t amount) {
    if (terms_.empty()) return false;
    Formula& term = terms_.back();
    if (term.loads == 0) {
      term.offset = static_cast<int64_t>(static_cast<uint64_t>(term.offset) + amount);
      return true;
    }
    int32_t& addend = term.addends[term.loads - 1];
    const auto sum = static_cast<int64_t>(static_cast<uint64_t>(addend) + amount);
    addend = static_cast<int32_t>(sum);
    return addend == sum;
  }

  bool load() {
    if (terms_.empty() || is_constant(terms_.back())) return false;
    Formula& term = terms_.back();
    if (term.loads == term.addends.size()) return false;
    ++term.loads;
    return true;
  }

  bool combine(uint8_t atom) {
    if (terms_.size() < 2 || !is_constant(terms_.back())) return false;
    const auto right = static_cast<uint64_t>(terms_.back().offset);
    terms_.pop_back();
    if (atom == DW_OP_plus) return add(right);
    if (atom == DW_OP_minus) return add(0 - right);
    if (!is_constant(terms_.back())) return false;
    const auto left = static_cast<uint64_t>(terms_.back().offset);
    terms_.pop_back();
    if (atom == DW_OP_and) return push(kZero, left & right);
    if (atom == DW_OP_ge) return push(kZero, left >= right ? 1 : 0);
    return atom == DW_OP_shl && right < 64 && push(kZero, left << right);
  }

  Architecture architecture_;
  uint64_t address_;
  std::vector<Formula> terms_;
};

struct Recovery {
  enum class Kind : uint8_t { unchanged, undefined, formula, unknown };

  Kind kind = Kind::unknown;
  Formula formula;
};

Recovery recovery_of(Dwarf_Frame* frame, int number, FormulaMaker& maker) {
  std::array<Dwarf_Op, 3> scratch{};
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  if (dwarf_frame_register(frame, number, scratch.data(), &operations, &count) != 0) return {};
  if (count == 0)
    return {operations == nullptr ? Recovery::Kind::unchanged : Recovery::Kind::undefined};
  const std::optional<Formula> formula = maker.run({operations, count}, true);
  return formula ? Recovery{Recovery::Kind::formula, *formula} : Recovery{};
}

}  // namespace

std::optional<UnwindRule> rule_in(Dwarf_CFI* table, Architecture architecture, uint64_t address) {
  Dwarf_Frame* frame = nullptr;
  if (table == nullptr || dwarf_cfi_addrframe(table, address, &frame) != 0) return std::nullopt;
  const std::unique_ptr<Dwarf_Frame, decltype(&std::free)> owner(frame, std::free);

  UnwindRule rule;
  const int return_column = dwarf_frame_info(frame, nullptr, nullptr, &rule.is_signal_frame);
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  if (return_column < 0 || dwarf_frame_cfa(frame, &operations, &count) != 0) return std::nullopt;
  FormulaMaker maker(architecture, address);
  const std::optional<Formula> frame_address = maker.run({operations, count}, false);
  if (!frame_address) return std::nullopt;
  rule.frame_address = *frame_address;

  const RegisterRoles roles = roles_of(architecture);
  const Recovery return_address = recovery_of(frame, return_column, maker);
  if (return_address.kind == Recovery::Kind::formula) {
    rule.return_address = return_address.formula;
  } else if (return_address.kind == Recovery::Kind::unchanged && return_column < roles.count) {
    rule.return_address = Formula{static_cast<RegisterNumber>(return_column)};
  } else if (return_address.kind != Recovery::Kind::undefined) {
    return std::nullopt;
  }
  // OCaml marks the functions that switch stacks as signal frames, so that gdb will cross them. But
  // they were called, and have their return address where any function has.
  if (rule.is_signal_frame && rule.return_address &&
      (rule.return_address->base == kFrameAddress || rule.return_address->loads == 0)) {
    rule.is_signal_frame = false;
    rule.switches_stack = true;
  }
  for (RegisterNumber number = 0; number < roles.count; ++number) {
    const Recovery saved = recovery_of(frame, number, maker);
    if (saved.kind == Recovery::Kind::formula && number != roles.stack_pointer) {
      rule.saved.push_back({number, saved.formula});
    }
  }
  return rule;
}

}  // namespace flamekit
