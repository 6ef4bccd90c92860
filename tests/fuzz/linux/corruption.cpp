#include "linux/corruption.h"

namespace flamekit::test {

Corruption::Corruption(ByteReader& bytes)
    : place_(bytes.read<uint32_t>()), field_(bytes.read<uint8_t>()) {
  using enum Subject;
  // Most of what leads a reader on is a pointer.
  constexpr std::array kSubjects{word,      word, word,         word, word,  half_word,
                                 half_word, byte, cpu_register, page, budget};
  subject_ = kSubjects[bytes.read<uint8_t>() % kSubjects.size()];
  round_ = std::max(bytes.read<uint8_t>() % (kRounds + 2), 2U) - 2;  // mostly the first
  way_ = bytes.read<uint8_t>();
  operand_ = bytes.read<uint32_t>();
}

uint64_t Corruption::changed(uint64_t old, std::span<const uint64_t> places,
                             ProcessMemory& memory) const {
  constexpr std::array<uint64_t, 10> kEdges{
      0, 1, 8, UINT16_MAX, INT32_MAX, 1U << 31U, UINT32_MAX, INT64_MAX, 1ULL << 63U, UINT64_MAX};
  const auto small = static_cast<uint64_t>(int64_t{static_cast<int8_t>(operand_)});
  const uint64_t any_place = places[operand_ % places.size()];
  // What was read shortly before is likely of the same kind, and a link to it makes a cycle.
  const uint64_t recent_place = places[(place_ - operand_ % 16) % places.size()];
  switch (way_ % 9) {
    case 0: return kEdges[operand_ % kEdges.size()];
    case 1: return operand_;
    case 2: return old + small;
    case 3: return old + 8 * small;
    case 4: return old ^ (uint64_t{1} << (operand_ % 64));
    case 5: return any_place;
    case 6: return memory.word(any_place);
    case 7: return recent_place - 8 * (operand_ / 16 % 8);  // the start of its structure, perhaps
    default: return memory.word(recent_place);
  }
}

void Corruption::apply(std::span<const uint64_t> places, AlteredMemory& memory,
                       ThreadState& state) const {
  const uint64_t place = places[place_ % places.size()];
  const auto overwrite = [&](size_t width) {
    // Many reads are of one field, and the others of a structure that starts there.
    const uint64_t address = place + (field_ < 128 ? 0 : field_ % 32 * width);
    std::string bytes;
    append_little_endian(bytes, changed(memory.word(address), places, memory));
    memory.overwrite(address, bytes.substr(0, width));
  };
  uint64_t& value = field_ < 128 ? state.program_counter : state.registers[field_ % kFrameAddress];
  switch (subject_) {
    case Subject::word: return overwrite(8);
    case Subject::half_word: return overwrite(4);
    case Subject::byte: return overwrite(1);
    case Subject::cpu_register: value = changed(value, places, memory); return;
    case Subject::page: return memory.unmap_page_of(place);
    case Subject::budget: return;
  }
}

}  // namespace flamekit::test
