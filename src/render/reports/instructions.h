// The report of `flamekit top --disassemble`.
#pragma once

#include "model/machine_code.h"
#include "render/reports/top.h"

namespace flamekit {

struct InstructionsRequest {
  const Pattern& pattern;
  size_t most_functions;
  double least_share;

  // Scripts get a row for each instruction, and none for source lines or folds.
  bool is_for_scripts;
};

// Throws Error if no matching function has instructions.
Report instructions_report(const TopSubject& subject, const InstructionsRequest& request,
                           MachineCode& code, SourceTexts& sources);

}  // namespace flamekit
