// Where one build of CPython keeps what a stack is read from, as offsets in bytes.
//
// From 3.13 on, the interpreter publishes them. Those of 3.10 to 3.12 are the same in all of their
// patch releases and on every 64-bit system.
#pragma once

#include "record/process_memory.h"

namespace flamekit::runtimes::python {

// As `sys.hexversion` has it.
struct Version {
  uint32_t hex = 0;

  unsigned major_number() const { return hex >> 24; }
  unsigned minor_number() const { return (hex >> 16) & 0xff; }

  // Structures still change between betas.
  bool is_settled() const { return (hex & 0xf0) >= 0xc0; }
};

// Every offset into a frame, a code object or a string is so small that its field ends before this.
inline constexpr uint32_t kMostFieldBytes = 256;

struct Layout {
  unsigned minor_version = 0;

  uint32_t first_interpreter = 0;  // in _PyRuntimeState

  struct {
    uint32_t next = 0;
    uint32_t first_thread = 0;
  } interpreter;

  struct {
    uint32_t next = 0;
    std::optional<uint32_t> frame;       // 3.11 and 3.12 have it in the activation
    std::optional<uint32_t> activation;  // up to 3.12
  } thread;

  // CPython's `CFrame`: a local variable of each call of the evaluation loop.
  struct {
    uint32_t previous = 0;
    uint32_t frame = 0;
  } activation;

  struct {
    uint32_t previous = 0;
    uint32_t code = 0;
    uint32_t instruction = 0;  // an index in 3.10, and since then an address
    std::optional<uint32_t> owner;
    std::optional<uint32_t> copy_index;  // a free-threaded 3.14 copies bytecode for each thread
  } frame;

  // The fields from `first_line` to `line_table` never change, and include `file` and `name`.
  struct {
    uint32_t first_line = 0;
    uint32_t file = 0;
    uint32_t name = 0;
    uint32_t line_table = 0;
    uint32_t bytecode = 0;
    uint32_t copies = 0;
  } code;

  struct {
    uint32_t type = 8;
    uint32_t type_name = 24;  // in the type
  } object;

  struct {
    uint32_t size = 16;
    uint32_t data = 32;
  } bytes;

  struct {
    uint32_t length = 16;
    uint32_t state = 32;
    uint32_t kind_bit = 2;  // in `state`, where `kind` is followed by `compact` and `ascii`
    uint32_t ascii_header = 0;
    uint32_t compact_header = 0;
  } text;
};

// Nothing if that version is unknown. `runtime` is the address of `_PyRuntime`.
std::optional<Layout> find_layout(Version version, ProcessMemory& memory, uint64_t runtime);

}  // namespace flamekit::runtimes::python
