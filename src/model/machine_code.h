// The instructions behind a profile's addresses. A profile holds none: they are read from its
// binaries when they are asked for.
#pragma once

#include <algorithm>
#include <span>
#include <variant>

#include "model/describe.h"

namespace flamekit {

// A function as it lies in a binary, with all that was inlined into it.
enum class RoutineId : uint32_t {};

// The views in these stay valid as long as their MachineCode.
struct SourcePlace {
  std::string_view symbol;
  std::string_view file;
  uint32_t line = 0;

  bool operator==(const SourcePlace&) const = default;
};

struct Instruction {
  uint64_t address = 0;  // the binary's own, as objdump shows it
  std::string text;
  std::optional<uint64_t> jump;     // where it may go on, within its routine
  std::string_view callee;          // the symbol of the code elsewhere that `text` is followed by
  std::vector<SourcePlace> places;  // in its routine, and then in each call that was inlined there
};

struct Routine {
  // Of the instruction that holds this address.
  size_t index_at(uint64_t address) const {
    const auto after = std::ranges::upper_bound(instructions, address, {}, &Instruction::address);
    return static_cast<size_t>(std::max<ptrdiff_t>(after - instructions.begin() - 1, 0));
  }

  std::string module;
  std::string_view symbol;
  std::vector<Instruction> instructions;  // in order; none until it is disassembled
};

struct CodePlace {
  RoutineId routine{};
  uint64_t address = 0;  // of any byte of the instruction
};

// Why a frame has no instructions.
struct CodeAbsence {
  std::string cause_and_cure;
  bool is_for_want_of_binary = false;  // and not because such a frame never has any
};

class MachineCode {
 public:
  virtual ~MachineCode() = default;

  // Only a binary that is shown to be the one that ran is taken.
  virtual std::variant<CodePlace, CodeAbsence> find(const FrameInfo& frame) = 0;

  // Throws Error if no disassembler is at hand.
  virtual void disassemble(std::span<const RoutineId> routines) = 0;

  virtual const Routine& operator[](RoutineId routine) const = 0;
};

}  // namespace flamekit
