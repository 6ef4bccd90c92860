// Reads what a control frame runs: a sequence of instructions, or a method that is written in C.
#pragma once

#include "record/runtimes/ruby/objects.h"

namespace flamekit::runtimes::ruby {

// As much as tells one piece of code from another that later takes its place in memory.
struct Code {
  // `method` is the entry of the method that it is, or that it is a block of. Either may be zero.
  static std::optional<Code> read(const Vm& vm, ProcessMemory& memory, uint64_t sequence,
                                  uint64_t method);

  // As a backtrace of Ruby 3.4 has it: `block in Shop::Cart#total`.
  std::string full_name(const Objects& objects) const;
  std::string file(const Objects& objects) const;

  // Zero if the program counter is not in this code.
  uint32_t line_at(ProcessMemory& memory, uint64_t program_counter) const;

  bool operator==(const Code&) const = default;

  std::string label;        // `block in total`
  uint64_t base_label = 0;  // the string `total`, or zero if the label is no more than that
  uint64_t owner = 0;
  uint64_t path = 0;
  uint32_t first_line = 0;
  uint64_t c_function = 0;

  uint64_t instructions = 0;
  uint32_t instruction_words = 0;
  uint64_t lines = 0;
  uint32_t line_count = 0;
  uint64_t line_ranks = 0;
};

}  // namespace flamekit::runtimes::ruby
