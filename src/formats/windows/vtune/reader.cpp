#include "formats/windows/vtune/reader.h"

#include "formats/reader.h"
#include "formats/shared/tables/table.h"
#include "formats/shared/tables/tree_builder.h"
#include "model/heap_metrics.h"

namespace flamekit::vtune {
namespace {

struct SelfColumn {
  size_t index;
  std::string metric;
  std::string_view unit;
};

struct MemoryColumn {
  std::string_view title;
  std::string_view metric;
  std::string_view unit;
};

using heap_measure::kAllocated;
using heap_measure::kLive;
constexpr std::string_view kFreed = "freed";
constexpr MemoryColumn kMemoryColumns[] = {
    {"allocation size", kAllocated, units::kBytes},
    {"deallocation size", kFreed, units::kBytes},
    {"allocation/deallocation delta", kLive, units::kBytes},
    {"allocations", "allocated-objects", "objects"},
};

bool has_tree(const TableLayout& line) { return line.column({"function stack"}).has_value(); }

std::optional<TableLayout> find_table(std::string_view head) {
  return TableLayout::find_header(head, [](const TableLayout& line) {
    return has_tree(line) || line.column({"cpu time:self", "cpu time:total"});
  });
}

// `CPU Time:Self` is the metric `cpu-time`. Totals are percentages, and ratios do not add up.
std::optional<SelfColumn> as_self_column(size_t index, std::string_view title) {
  if (!take_suffix(title, ":self")) return std::nullopt;
  for (const MemoryColumn& memory : kMemoryColumns) {
    if (title == memory.title) return SelfColumn{index, std::string(memory.metric), memory.unit};
  }
  const bool is_time = contains(title, "time");
  const bool is_count = contains(title, "count") || contains(title, "instructions retired") ||
                        contains(title, "clockticks");
  if (!is_time && !is_count) return std::nullopt;
  return SelfColumn{index, replace_all(title, " ", "-"),
                    is_time ? units::kNanoseconds : units::kEvents};
}

// The metrics of a report, and each row's amounts of them.
class SelfAmounts {
 public:
  SelfAmounts(const TableLayout& layout, ProfileBuilder& profile)
      : module_column_(layout.column({"module"})) {
    for (size_t index = 0; index < layout.columns.size(); ++index) {
      std::optional<SelfColumn> column = as_self_column(index, layout.columns[index]);
      if (!column || position_of(column->metric)) continue;
      metrics_.push_back(profile.metric(column->metric, column->unit));
      columns_.push_back(*std::move(column));
    }
    const std::optional<size_t> allocated = position_of(kAllocated);
    const std::optional<size_t> freed = position_of(kFreed);
    if (allocated) profile.set_default_metric(metrics_[*allocated]);
    if (allocated && freed && !position_of(kLive)) {
      metrics_.push_back(profile.metric(kLive, units::kBytes));
      live_terms_ = {*allocated, *freed};
    }
    is_of_memory_ = allocated || freed || position_of("allocated-objects");
  }

  const std::vector<MetricId>& metrics() const { return metrics_; }

  // Valid until the next call, and empty if the row cannot be read.
  std::span<const TreeAmounts> of_row(const TableReader& table) {
    // A function that allocates nothing itself may have empty cells.
    const bool is_row = !table.cell(columns_.front().index).empty() ||
                        (is_of_memory_ && (!module_column_ || !table.cell(module_column_).empty()));
    if (!is_row) return {};
    amounts_.clear();
    for (const SelfColumn& column : columns_) {
      const std::optional<Figure> self = read_cell(table, column);
      if (!self) return {};
      amounts_.push_back({.self = self});
    }
    if (live_terms_) {
      const auto bytes = [&](size_t at) { return amounts_[at].self.value_or(Figure()).value; };
      amounts_.push_back({.self = Figure{bytes(live_terms_->first) - bytes(live_terms_->second)}});
    }
    return amounts_;
  }

 private:
  static std::optional<Figure> read_cell(const TableReader& table, const SelfColumn& column) {
    const bool is_time = column.unit == units::kNanoseconds;
    if (!is_time && column.unit != units::kBytes) return table.count(column.index);
    const std::optional<Measure> amount = table.measure(column.index, is_time ? "s" : "B");
    return amount ? std::optional(amount->figure) : std::nullopt;
  }

  std::optional<size_t> position_of(std::string_view metric) const {
    const auto found = std::ranges::find(columns_, metric, &SelfColumn::metric);
    if (found == columns_.end()) return std::nullopt;
    return static_cast<size_t>(found - columns_.begin());
  }

  std::optional<size_t> module_column_;
  std::vector<SelfColumn> columns_;
  std::vector<MetricId> metrics_;
  std::optional<std::pair<size_t, size_t>> live_terms_;  // if it is the difference of two columns
  bool is_of_memory_ = false;
  std::vector<TreeAmounts> amounts_;
};

void read(ReadContext& context) {
  const std::optional<TableLayout> layout = find_table(context.input.head());
  constexpr std::string_view kCure =
      "run vtune -R top-down -call-stack-mode all -column=\"CPU Time:Self,Module\" -format csv";
  if (!layout || !has_tree(*layout))
    refuse_missing_column(context, layout, "Function Stack", kCure);
  SelfAmounts self(*layout, context.profile);
  if (self.metrics().empty()) refuse_missing_column(context, layout, "CPU Time:Self", kCure);
  const size_t name_column = layout->column({"function stack"}).value_or(0);
  const std::optional<size_t> module_column = layout->column({"module"});
  TreeBuilder tree(context, self.metrics());
  TableReader table(context, *layout, name_column);
  while (table.next()) {
    const std::span<const TreeAmounts> amounts = self.of_row(table);
    if (amounts.empty()) {
      table.skip_row();
      continue;
    }
    const std::string_view name = table.cell(name_column);
    const size_t indent = indentation(name);
    const bool is_whole = indent == 0 && trim(name) == "Total";
    const FrameId frame = table.frame({.symbol = trim(name),
                                       .module = trim(table.cell(module_column)),
                                       .kind = is_whole ? FrameKind::group : FrameKind::user});
    tree.add({indent, frame, {}, table.place()}, amounts);
  }
  tree.finish();
}

Confidence recognise(std::string_view head) {
  const std::optional<TableLayout> layout = find_table(head);
  if (!layout) return Confidence::none;
  return has_tree(*layout) ? Confidence::certain : Confidence::plausible;
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::vtune
