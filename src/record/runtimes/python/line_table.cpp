#include "record/runtimes/python/line_table.h"

namespace flamekit::runtimes::python {
namespace {

// Some instructions of one line.
struct Stretch {
  uint64_t bytes = 0;
  int64_t line_change = 0;
};

// Zero at the end.
uint8_t take_byte(std::string_view& table) {
  if (table.empty()) return 0;
  const auto byte = static_cast<uint8_t>(table.front());
  table.remove_prefix(1);
  return byte;
}

// 3.10, as Objects/lnotab_notes.txt describes it: a length and a change, where -128 is no line.
Stretch take_pair(std::string_view& table) {
  const uint8_t bytes = take_byte(table);
  const uint8_t change = take_byte(table);
  return {bytes, change == 0x80 ? 0 : static_cast<int8_t>(change)};
}

// Six bits a byte, the lowest first. The seventh says that more follow, and the sign is in bit 0.
int64_t take_signed_varint(std::string_view& table) {
  int64_t value = 0;
  for (int shift = 0; shift < 36; shift += 6) {
    const uint8_t byte = take_byte(table);
    value |= int64_t{byte & 0x3f} << shift;
    if ((byte & 0x40) == 0) break;
  }
  return (value & 1) != 0 ? -(value >> 1) : value >> 1;
}

// From 3.11, as Objects/locations.md describes it. Only an entry's first byte has its top bit set,
// so its columns can be passed over unread.
Stretch take_location(std::string_view& table) {
  const unsigned head = take_byte(table);
  const unsigned form = (head >> 3) & 15;
  Stretch stretch{.bytes = 2 * ((head & 7) + 1)};
  if (form == 11 || form == 12) stretch.line_change = form - 10;
  if (form == 13 || form == 14) stretch.line_change = take_signed_varint(table);
  while (!table.empty() && static_cast<uint8_t>(table.front()) < 0x80) table.remove_prefix(1);
  return stretch;
}

}  // namespace

uint32_t line_of_instruction(unsigned minor_version, std::string_view table, uint32_t first_line,
                             uint64_t instruction) {
  int64_t line = first_line;
  uint64_t end = 0;
  while (!table.empty()) {
    const Stretch stretch = minor_version == 10 ? take_pair(table) : take_location(table);
    line += stretch.line_change;
    end += stretch.bytes;
    if (instruction < end / 2) return line > 0 ? static_cast<uint32_t>(line) : 0;
  }
  return 0;
}

}  // namespace flamekit::runtimes::python
