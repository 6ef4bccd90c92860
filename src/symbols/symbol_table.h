// Names for ranges of addresses. Where ranges nest the inner one counts.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace flamekit {

// In rising order of preference among the names of one address.
enum class Binding : uint8_t { weak, local, global };

struct Symbol {
  uint64_t start = 0;
  uint64_t end = 0;
  std::string_view name;
  Binding binding = Binding::global;

  // A label has no size: it runs to the next symbol, at most to `end`, and hides no other symbol.
  bool is_label = false;
};

struct SymbolRange {
  uint64_t address = 0;
  uint64_t size = 0;
};

class SymbolTable {
 public:
  SymbolTable() = default;

  // The names must outlive the table.
  explicit SymbolTable(std::vector<Symbol> symbols);

  // Empty if no symbol holds the address.
  std::string_view name_at(uint64_t address) const;

  // As far around the address as that name holds.
  std::optional<SymbolRange> range_at(uint64_t address) const;

  // The addresses from which a name holds, in rising order.
  std::vector<uint64_t> named_starts() const;

 private:
  // Runs up to the next one.
  struct Stretch {
    uint64_t start;
    std::string_view name;
  };

  std::vector<Stretch> stretches_;
};

}  // namespace flamekit
