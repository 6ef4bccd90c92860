// Where one JVM keeps what its stacks are read from. All that differs between releases is settled
// here, mostly by which fields its tables list.
#pragma once

#include <vector>

#include "record/runtimes/jvm/vm_tables.h"

namespace flamekit::runtimes::jvm {

inline constexpr int kOldestRelease = 8;
inline constexpr int kNewestRelease = 25;

// A part of a compiled method. Releases find these by pointers, by offsets, or by both.
struct Section {
  Field base;  // if it does not exist, the offsets count from the method's header
  Field offset;
  Field further_offset;

  uint64_t of(ProcessMemory& memory, uint64_t blob) const {
    return (base.exists() ? base.of(memory, blob) : blob) + offset.of(memory, blob) +
           further_offset.of(memory, blob);
  }
};

// A range of the code cache. It is cut into segments, and has a byte in its map for each.
struct CodeHeap {
  uint64_t start;
  uint64_t end;
  uint64_t segment_map;
  uint64_t log2_segment_bytes;
};

struct Layout {
  int release = 0;

  struct Methods {
    Field constant_part;  // of a Method; the next six are of that part
    Field pool;
    Field flags;
    Field code_size;
    Field name_index;
    Field signature_index;
    uint64_t header_bytes;  // the bytecodes follow, and then their lines
    uint64_t pool_header_bytes;
    Field pool_holder;
    Field class_name;
    Field file_index_in_pool;
    Field file_index_in_class;
    Field symbol_length;
    Field symbol_body;
  } methods{};

  struct Code {
    std::vector<CodeHeap> heaps;
    uint64_t block_header_bytes;
    Field block_is_used;
    Field name;  // of any blob, as are the next two
    Field size;
    Field frame_words;
    Field method;  // the rest are of compiled methods
    Field compile_id;
    Field original_pc_offset;
    Section instructions;
    Section deoptimizer;
    Section method_handle_deoptimizer;
    Section metadata;
    Section scopes;
    Section places;
    Section places_end;
    uint64_t place_bytes;
    Field place_pc;
    Field place_scope;
  } code{};

  struct Frames {
    uint64_t call_stub_return;  // where Java code returns to the VM that called it
    Field wrapper_anchor;
    Field anchor_sp;
    Field anchor_pc;
    Field anchor_fp;
  } frames{};

  struct Threads {
    Field count;
    Field first;  // old releases link them
    Field next;
    Field list;  // new ones have an array
    Field list_length;
    Field list_items;
    Field stack_base;
    Field stack_size;
    Field anchor;
  } threads{};

  struct Flags {
    Field table;
    Field count;
    uint64_t row_bytes;
    Field name;
    Field address;
    Field attributes;
  } flags{};
};

// Zero until the JVM has made its first code, by when the rest can be read.
Field call_stub_return_in(const VmTables& tables);

// Such as 17.
int release_of(ProcessMemory& memory, const VmTables& tables);

// Nothing for a release that is unknown, or whose tables lack something.
std::optional<Layout> read_layout(ProcessMemory& memory, const VmTables& tables);

}  // namespace flamekit::runtimes::jvm
