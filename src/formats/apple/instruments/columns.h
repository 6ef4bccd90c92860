// Which column of an Instruments call tree holds what. Users choose and order the columns, and a
// pasted fragment has no header at all.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/shared/tables/table.h"

namespace flamekit::instruments {

// One metric, which has a total column, a self column, or both.
struct MetricColumns {
  std::string_view name;
  std::string_view unit;
  bool is_count = false;
  std::optional<size_t> total;
  std::optional<size_t> self;
};

struct Columns {
  TableLayout layout;
  std::optional<size_t> symbol;  // without it, the rest is not filled in
  std::optional<size_t> library;
  std::vector<MetricColumns> metrics;  // the default first
  bool is_inverted = false;            // "Invert Call Tree" was on

  static std::optional<Columns> find(std::string_view head);
};

// The unit of a number without one: `Self (ms)`, and the older `Self`.
inline constexpr std::string_view kBareUnit = "ms";

}  // namespace flamekit::instruments
