#include "symbols/symbol_table.h"

#include <algorithm>
#include <tuple>

namespace flamekit {
namespace {

// perf's order among aliases, so that a recording and its `perf script` text name code alike.
bool is_better_alias(const Symbol& a, const Symbol& b) {
  const auto merit = [](const Symbol& symbol) {
    const size_t underscores = std::min(symbol.name.find_first_not_of('_'), symbol.name.size());
    return std::tuple(!symbol.is_label, symbol.binding, SIZE_MAX - underscores, symbol.name.size());
  };
  return merit(a) > merit(b);
}

void keep_best_aliases(std::vector<Symbol>& symbols) {
  const auto by_start = [](const Symbol& a, const Symbol& b) { return a.start < b.start; };
  if (!std::is_sorted(symbols.begin(), symbols.end(), by_start)) {
    std::stable_sort(symbols.begin(), symbols.end(), by_start);
  }
  size_t kept = 0;
  for (const Symbol& symbol : symbols) {
    if (kept == 0 || symbols[kept - 1].start != symbol.start) {
      symbols[kept++] = symbol;
    } else if (is_better_alias(symbol, symbols[kept - 1])) {
      symbols[kept - 1] = symbol;
    }
  }
  symbols.resize(kept);
}

}  // namespace

SymbolTable::SymbolTable(std::vector<Symbol> symbols) {
  keep_best_aliases(symbols);
  std::vector<const Symbol*> open;  // each ends before the one under it
  const auto start_stretch = [&](uint64_t start) {
    if (!stretches_.empty() && stretches_.back().start == start) stretches_.pop_back();
    stretches_.push_back({start, open.empty() ? std::string_view() : open.back()->name});
  };
  const auto close_up_to = [&](uint64_t address) {
    while (!open.empty() && open.back()->end <= address) {
      const uint64_t end = open.back()->end;
      open.pop_back();
      start_stretch(end);
    }
  };

  for (const Symbol& symbol : symbols) {
    close_up_to(symbol.start);
    if (!open.empty() && open.back()->is_label) open.pop_back();
    if (symbol.end <= symbol.start || (symbol.is_label && !open.empty())) continue;
    while (!open.empty() && open.back()->end <= symbol.end) open.pop_back();
    open.push_back(&symbol);
    start_stretch(symbol.start);
  }
  close_up_to(UINT64_MAX);
}

std::string_view SymbolTable::name_at(uint64_t address) const {
  const auto after = std::ranges::upper_bound(stretches_, address, {}, &Stretch::start);
  return after == stretches_.begin() ? std::string_view() : std::prev(after)->name;
}

std::optional<SymbolRange> SymbolTable::range_at(uint64_t address) const {
  const auto after = std::ranges::upper_bound(stretches_, address, {}, &Stretch::start);
  if (name_at(address).empty() || after == stretches_.end()) return std::nullopt;
  return SymbolRange{std::prev(after)->start, after->start - std::prev(after)->start};
}

std::vector<uint64_t> SymbolTable::named_starts() const {
  std::vector<uint64_t> starts;
  for (const Stretch& stretch : stretches_) {
    if (!stretch.name.empty()) starts.push_back(stretch.start);
  }
  return starts;
}

}  // namespace flamekit
