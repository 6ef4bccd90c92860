// The table by which Go's runtime prints its own tracebacks, and which `-s -w` therefore leaves in:
// each function's name, lines, inlined calls and frame size. This reads those of Go 1.18 and later,
// for 64-bit little-endian processors. Go's `runtime/symtab.go` defines the layout.
#pragma once

#include <functional>
#include <optional>

#include "symbols/source_frame.h"

namespace flamekit {

// A binary as it is once it is loaded and relocated.
struct LoadedBinary {
  std::function<std::string_view(uint64_t address)> bytes_from;  // to the end of their section
  std::function<uint64_t(uint64_t address)> pointer_at;          // zero if there is none
};

// What unwinding needs to know of the function at an address.
struct GoFrame {
  std::string_view name;
  uint64_t entry = 0;
  uint64_t end = 0;      // the next function's entry
  uint64_t address = 0;  // in the function
  int64_t size = 0;      // how far it has lowered the stack pointer by then
  bool is_outermost = false;
  bool writes_stack_pointer = false;  // somewhere, in a way that `size` does not tell
};

class GoTable {
 public:
  // Whether these bytes start as a table of a known layout does.
  static bool has_header(std::string_view bytes);

  // `module` is the address of the runtime's `moduledata`, whose first word points to the table.
  // Fails unless the two agree. The binary's bytes must outlive the table.
  static std::optional<GoTable> open(const LoadedBinary& binary, uint64_t module);

  // Both give nothing for code that is not Go's, and where the table is damaged.
  SourceFrames frames_at(uint64_t address, bool with_lines) const;
  std::optional<GoFrame> frame_at(uint64_t address) const;

  std::string_view code_from(uint64_t address) const;

  // Goes through all functions.
  std::optional<uint64_t> entry_named(std::string_view name) const;

 private:
  struct Function;
  struct InlinedCall;

  GoTable() = default;
  void find_inlined_calls(const LoadedBinary& binary, uint64_t module);
  bool are_inlined_calls_sound() const;

  uint64_t entry_of(size_t index) const;
  Function function(size_t index) const;
  std::optional<Function> function_at(uint64_t& address) const;
  std::optional<InlinedCall> inlined_call(const Function& function, int32_t index) const;
  int32_t value_at(const Function& function, uint32_t series, uint64_t address) const;
  void add_line(const Function& function, uint64_t address, SourceFrame& frame) const;

  bool has_first_lines_ = false;  // since Go 1.20
  uint8_t instruction_bytes_ = 1;
  size_t function_count_ = 0;
  uint64_t text_ = 0;

  // Each runs on to the end of its section.
  std::string_view code_;
  std::string_view names_;
  std::string_view unit_files_;
  std::string_view files_;
  std::string_view series_;
  std::string_view functions_;
  std::string_view function_data_;  // empty if it was not found
};

}  // namespace flamekit
