// The fuzzer's bytes as changes to a thread that is held still.
//
// Random memory would fail a reader's first check. So a change names one of the places that the
// reader reads in the real memory, by its rank, which means much the same in the next run.
#pragma once

#include "base/bytes.h"
#include "linux/altered_memory.h"
#include "symbols/unwinder.h"

namespace flamekit::test {

// Each input is sampled this often, so that memory also changes under what a reader has cached.
inline constexpr unsigned kRounds = 3;

class Corruption {
 public:
  static constexpr size_t kBytes = 12;

  explicit Corruption(ByteReader& bytes);

  // That before which it happens.
  unsigned round() const { return round_; }

  // Where the budget runs out in that round, if this is of that kind. It then changes nothing.
  std::optional<uint64_t> last_read(std::span<const uint64_t> places) const {
    return subject_ == Subject::budget ? std::optional(places[place_ % places.size()])
                                       : std::nullopt;
  }

  void apply(std::span<const uint64_t> places, AlteredMemory& memory, ThreadState& state) const;

 private:
  enum class Subject : uint8_t { word, half_word, byte, cpu_register, page, budget };

  uint64_t changed(uint64_t old, std::span<const uint64_t> places, ProcessMemory& memory) const;

  uint32_t place_;
  uint8_t field_;
  Subject subject_;
  unsigned round_;
  uint8_t way_;
  uint32_t operand_;
};

}  // namespace flamekit::test
