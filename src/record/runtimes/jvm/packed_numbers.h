// HotSpot's streams of numbers in one to five bytes, which it calls UNSIGNED5.
#pragma once

#include "record/process_memory.h"

namespace flamekit::runtimes::jvm {

// What cannot be read is zero.
class PackedNumbers {
 public:
  PackedNumbers(ProcessMemory& memory, uint64_t address, int release)
      : memory_(memory), address_(address), lowest_byte_(release >= 20 ? 1 : 0) {}

  uint8_t byte() { return memory_.read<uint8_t>(address_++).value_or(0); }

  // Each byte counts 64 times the one before, and the 64 highest values say that another follows.
  uint32_t number() {
    uint32_t sum = 0;
    for (int shift = 0; shift <= 24; shift += 6) {
      const uint32_t digit = std::max(byte(), lowest_byte_);
      sum += (digit - lowest_byte_) << shift;
      if (digit < 192) break;
    }
    return sum;
  }

  // In two's complement. The stream has the sign in the lowest bit.
  uint32_t signed_number() {
    const uint32_t coded = number();
    return (coded >> 1) ^ (0 - (coded & 1));
  }

 private:
  ProcessMemory& memory_;
  uint64_t address_;
  uint8_t lowest_byte_;  // JDK 20 stopped using zero bytes
};

}  // namespace flamekit::runtimes::jvm
