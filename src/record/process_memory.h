// The memory of another process. A page is fetched once for each sample, so small reads are cheap.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace flamekit {

class ProcessMemory {
 public:
  static constexpr uint64_t kPageBytes = 4096;

  // What one sample may take. Each reader caps each of its loops, but the caps of nested loops
  // multiply. The most that is honest is a search of Python's threads, and this lasts for 20,000.
  static constexpr uint64_t kReadsInBudget = uint64_t{1} << 22;
  static constexpr uint64_t kBytesPerRead = 64;

  virtual ~ProcessMemory() = default;

  // From the address to the end of its page, or nothing if that cannot be read. The bytes last
  // until the next call.
  std::string_view page_from(uint64_t address) {
    spend(1);
    return rest_of_page(address);
  }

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

  // Returns false if `reading` was cut short. That is done by an exception, since a read that only
  // failed would leave wrong names in the readers' caches. At other times there is no limit.
  bool within_budget(const std::function<void()>& reading);

  // For other work whose amount the memory's content decides, as the reads that take as long.
  void spend(uint64_t reads) {
    if (reads > reads_left_) throw BudgetSpent();
    reads_left_ -= reads;
  }
  void spend_on_comparisons(uint64_t count) { spend(count / 16); }

 private:
  struct BudgetSpent {};

  virtual std::string_view rest_of_page(uint64_t address) = 0;

  uint64_t reads_left_ = UINT64_MAX;
};

}  // namespace flamekit
