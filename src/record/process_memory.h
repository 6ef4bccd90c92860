// The memory of another process. A page is fetched once for each sample, so small reads are cheap.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace flamekit {

class ProcessMemory {
 public:
  static constexpr uint64_t kPageBytes = 4096;

  virtual ~ProcessMemory() = default;

  // From the address to the end of its page, or nothing if that cannot be read. The bytes last
  // until the next call.
  virtual std::string_view page_from(uint64_t address) = 0;

  // All of the bytes, or false.
  bool copy(uint64_t address, std::span<char> bytes);
  std::optional<std::string> bytes(uint64_t address, size_t size);

  template <class Value = uint64_t>
  std::optional<Value> read(uint64_t address) {
    Value value;
    if (!copy(address, {reinterpret_cast<char*>(&value), sizeof value})) return std::nullopt;
    return value;
  }

  // Zero if it cannot be read.
  uint64_t word(uint64_t address) { return read(address).value_or(0); }
};

}  // namespace flamekit
