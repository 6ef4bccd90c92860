// The values of CPython's objects, from its memory.
#pragma once

#include <array>
#include <cstring>

#include "record/runtimes/python/layout.h"

namespace flamekit::runtimes::python {

// A copy of the start of a structure, as one read costs less than one for each field.
class Fields {
 public:
  // `last_field` is the offset of the last that is needed, which is at most a word.
  bool read(ProcessMemory& memory, uint64_t address, uint32_t last_field) {
    return memory.copy(address, std::span(bytes_).first(last_field + 8));
  }

  template <class Value = uint64_t>
  Value at(uint32_t offset) const {
    Value value;
    std::memcpy(&value, &bytes_[offset], sizeof value);
    return value;
  }

  std::string_view between(uint32_t first_field, uint32_t last_field) const {
    return {&bytes_[first_field], last_field + 8 - first_field};
  }

 private:
  std::array<char, kMostFieldBytes> bytes_{};
};

// A `str`, as UTF-8.
std::optional<std::string> read_str(ProcessMemory& memory, const Layout& layout, uint64_t address);

std::optional<std::string> read_bytes(ProcessMemory& memory, const Layout& layout,
                                      uint64_t address);

}  // namespace flamekit::runtimes::python
