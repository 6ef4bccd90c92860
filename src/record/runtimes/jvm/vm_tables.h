// The tables in which HotSpot describes its own C++ classes, for debuggers. They are exported even
// from a stripped libjvm.so, so no offset has to be known in advance.
#pragma once

#include "record/process_memory.h"
#include "sampling/session.h"

namespace flamekit::runtimes::jvm {

// An integer or a pointer in a class. A static one has its address as its offset.
struct Field {
  uint64_t offset = 0;
  uint8_t bytes = 0;  // zero if this release has no such field
  bool is_signed = false;

  bool exists() const { return bytes != 0; }

  // Zero if it does not exist or cannot be read.
  uint64_t of(ProcessMemory& memory, uint64_t object = 0) const;
};

// The addresses of the variables that lead to the tables, by their names after `gHotSpotVM`.
using TableSymbols = HashMap<std::string_view, uint64_t>;

// Nothing if the library is not HotSpot.
std::optional<TableSymbols> find_table_symbols(sampling::Session& session,
                                               const sampling::MapRecord& library);

class VmTables {
 public:
  // Until the library's constructors have run, offsets are wrong or the tables are empty.
  VmTables(ProcessMemory& memory, const TableSymbols& symbols);

  // The first that exists, of names such as `Method::_constMethod`. Fields move between classes.
  Field field(std::initializer_list<std::string_view> names) const;

  // Zero for an unknown type.
  uint64_t size_of(std::string_view type) const;

 private:
  struct Type {
    uint64_t bytes;
    bool is_signed;
  };

  HashMap<std::string, Type> types_;
  HashMap<std::string, Field> fields_;
};

// A C string, which is cut if it is longer than any name should be.
std::string text_in(ProcessMemory& memory, uint64_t address);

}  // namespace flamekit::runtimes::jvm
