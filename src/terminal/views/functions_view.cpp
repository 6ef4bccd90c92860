// The table of functions, as in `flamekit top`.
#include <fmt/format.h>

#include "base/text.h"
#include "terminal/views/list_view.h"

namespace flamekit::terminal {
namespace {

class FunctionsView final : public ListView {
 public:
  using ListView::ListView;

  Caption caption() override {
    if (size() == 0) return {};
    return {std::string(function_at(cursor()).name), fmt::format("{} of {}", cursor() + 1, size())};
  }

  std::string_view hints() const override {
    return "Enter calls  o order  / search  f focus  F filters";
  }

 private:
  const FunctionCost& function_at(size_t row) const { return table_->functions[order_[row]]; }

  std::optional<size_t> update() override {
    const auto key = std::pair(workspace().edition(), state().function_order);
    const bool is_new = key != key_;
    const bool is_as_left = state().function == left_at_;
    if (!is_new && is_as_left) return std::nullopt;
    // A live table's first row stays the first, whichever function that is.
    const bool stays_on_top = is_as_left && cursor() == 0;
    if (is_new) sort();
    key_ = key;
    for (size_t row = 0; row < size() && !stays_on_top; ++row) {
      if (function_at(row).name == state().function) return row;
    }
    return 0;
  }

  void sort() {
    const Profile& profile = figures().profile();
    table_ = &figures().functions();
    before_ = figures().baseline() ? &figures().weighing(*figures().baseline()).table : nullptr;
    modules_ = modules_of(profile, *table_);
    order_ = sorted_functions(profile, *table_, state().function_order);
    if (before_ == nullptr) return;
    for (const GroupId id : sorted_functions(profile, *before_, state().function_order)) {
      if (table_->functions[id].total.weight.is_zero()) order_.push_back(id);
    }
    std::ranges::stable_sort(order_, {}, [this](GroupId id) {
      const auto [before, after] = sides_of(id);
      const bool is_by_name = state().function_order == FunctionOrder::name;
      return is_by_name ? std::tuple(false, Weight(), table_->functions[id].name)
                        : std::tuple(before == after || is_noise(id),
                                     Weight() - (after - before).magnitude(), std::string_view());
    });
  }

  std::pair<Weight, Weight> sides_of(GroupId id) const {
    const auto part =
        state().function_order == FunctionOrder::self ? &FunctionCost::self : &FunctionCost::total;
    return {(before_->functions[id].*part).weight, (table_->functions[id].*part).weight};
  }

  bool is_noise(GroupId id) const {
    const NoiseJudge& judge = workspace().subject().is_noise;
    const FunctionCost& after = table_->functions[id];
    return judge && judge(after.name, before_->functions[id].total.weight, after.total.weight);
  }

  size_t size() const override { return order_.size(); }

  ListColumn sortable(ListColumn column, FunctionOrder order) {
    column.is_sorted = state().function_order == order;
    column.on_click = [this, order] { sort_by(order); };
    return column;
  }

  void sort_by(FunctionOrder order) {
    workspace().change([&](State& next) { next.function_order = order; });
    move_to(0);
  }

  std::vector<ListColumn> columns() override {
    std::vector<ListColumn> all;
    if (before_ != nullptr) {
      all = change_columns();
      all[2].heading = state().function_order == FunctionOrder::self ? "In self" : "In total";
      all[2].is_sorted = state().function_order != FunctionOrder::name;
    } else {
      all = {sortable(amount_column("Self"), FunctionOrder::self), share_column(),
             sortable(amount_column("Total"), FunctionOrder::total), share_column()};
    }
    all.push_back(sortable({"Function", ColumnKind::name}, FunctionOrder::name));
    if (figures().profile().details.has(Detail::modules))
      all.push_back({"Module", ColumnKind::text, std::clamp(screen_width() / 7, 10, 24)});
    return all;
  }

  ListRow row_at(size_t row) override {
    const FunctionCost& function = function_at(row);
    ListRow content;
    if (before_ != nullptr) {
      const auto [before, after] = sides_of(order_[row]);
      add_change(content, before, after, is_noise(order_[row]));
    } else {
      add_amount(content, function.self.weight, figures().whole());
      add_amount(content, function.total.weight, figures().whole());
      content.cells[2].tone = content.cells[3].tone = Tone::plain;
    }
    content.cells.push_back({std::string(function.name)});
    content.cells.push_back({std::string(base_name(modules_[order_[row]])), Tone::faint});
    return content;
  }

  std::string_view searched_text(size_t row) const override { return function_at(row).name; }

  std::string notice() override { return why_empty(); }

  void note_cursor() override { workspace().choose(left_at_ = function_at(cursor()).name); }

  bool press(Key key) override {
    if (key == 'o') sort_by(static_cast<FunctionOrder>((static_cast<int>(key_.second) + 1) % 3));
    if (key == keys::kEnter || key == keys::kRight) open(ViewKind::calls, state().function);
    return key == 'o' || key == keys::kEnter || key == keys::kRight;
  }

  std::pair<uint64_t, FunctionOrder> key_;
  const FunctionTable* table_ = nullptr;
  const FunctionTable* before_ = nullptr;
  IdVector<GroupId, std::string_view> modules_;
  std::vector<GroupId> order_;
  std::string left_at_;
};

}  // namespace

std::unique_ptr<View> make_functions_view(Workspace& workspace) {
  return std::make_unique<FunctionsView>(workspace);
}

}  // namespace flamekit::terminal
