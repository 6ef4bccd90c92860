// What each instruction of some functions costs.
#pragma once

#include "analysis/filters/frame_match.h"
#include "analysis/function_table.h"
#include "model/machine_code.h"

namespace flamekit {

struct RoutineCosts {
  const Routine* routine = nullptr;
  FrameId frame = kNo<FrameId>;  // the outermost of the marked frames at one of its addresses
  SelfAndTotal whole;
  std::vector<SelfAndTotal> instructions;          // a call's total includes its callee
  std::vector<std::pair<FrameId, size_t>> frames;  // each with the index of its instruction
};

struct InstructionCosts {
  std::vector<RoutineCosts> routines;  // the most self cost first
  size_t routines_found = 0;

  // For the marked frames that cost something and have no instructions, the costliest first.
  std::vector<std::pair<FrameId, CodeAbsence>> absences;
};

// For the routines in which the marked frames lie. Only the instructions of those frames count, so
// a function that was inlined has its part of each routine. Throws Error as `code` does.
InstructionCosts instruction_costs(const Profile& profile, const WeighedStacks& stacks,
                                   const FrameMarks& marks, MachineCode& code,
                                   size_t most_routines);

}  // namespace flamekit
