// What each line of a function costs, as in `flamekit top --source`.
#include <fmt/format.h>

#include "analysis/line_costs.h"
#include "terminal/views/subject_view.h"

namespace flamekit::terminal {
namespace {

class SourceView final : public SubjectView {
 public:
  using SubjectView::SubjectView;

  std::string_view hints() const override {
    return "n next hottest  Enter instructions  Backspace back  / search";
  }

 private:
  struct Line {
    std::string file;
    LineCost cost;
    std::string_view text;
    bool is_caption = false;
  };

  void forget() override { lines_.clear(); }

  void gather(GroupId /*subject*/) override {
    if (is_lost_in_difference(Detail::lines)) return;
    const std::string no_lines =
        "The profile has no line numbers for this function. Build with -g, and read perf.data or "
        "use flamekit record.";
    if (!figures().profile().details.has(Detail::lines)) return explain(no_lines);
    for (const FunctionLines& function :
         line_costs(figures().profile(), figures().weighing_to_leaves(figures().metric()).stacks,
                    figures().frames_named(state().subject))) {
      function.lines.back().line == 0 ? explain(no_lines) : add_lines(function);
    }
  }

  // All from the function's start to a little past its last cost.
  void add_lines(const FunctionLines& function) {
    constexpr uint32_t kLinesAround = 8;
    const std::string file(function.file);
    const std::span<const std::string> text = workspace().sources().lines(file);
    const std::string doubt = workspace().sources().doubt_about(file);
    lines_.push_back({.file = doubt.empty() ? file : doubt, .is_caption = true});
    std::map<uint32_t, LineCost> costs;
    for (const LineCost& cost : function.lines) costs[cost.line] = cost;
    uint32_t first = costs.upper_bound(0)->first;
    first = function.first_line > 0 ? std::min(first, function.first_line)
                                    : first - std::min(first - 1, kLinesAround);
    const size_t last = std::min(size_t{costs.rbegin()->first} + kLinesAround, text.size());
    for (uint32_t line = first; line <= last; ++line) costs.try_emplace(line, LineCost{line});
    for (const auto& [line, cost] : costs)
      lines_.push_back({file, cost, workspace().sources().line(file, line)});
  }

  std::string identity_of(size_t row) const override {
    return fmt::format("{}:{}", lines_[row].file, lines_[row].cost.line);
  }

  size_t size() const override { return lines_.size(); }
  std::string_view searched_text(size_t row) const override { return lines_[row].text; }
  Weight heat_of(size_t row) const override { return lines_[row].cost.total.weight.magnitude(); }

  std::vector<ListColumn> columns() override {
    return {amount_column("Self"),
            amount_column("Total"),
            share_column(),
            {"Line", ColumnKind::number, 5},
            {"Source", ColumnKind::code}};
  }

  ListRow row_at(size_t row) override {
    const Line& line = lines_[row];
    if (line.is_caption) return {.caption = line.file};
    const auto& [number, self, total] = line.cost;
    ListRow content{{self.weight.is_zero() ? Cell() : Cell{self.weight}}};
    add_amount(content, total.weight, figures().whole());
    const Tone tone = content.cells.back().tone;
    content.cells.push_back(number > 0 ? Cell{Weight(number), Tone::faint} : Cell{"?"});
    content.cells.push_back({std::string(line.text), tone});
    return content;
  }

  bool press(Key key) override {
    if (key == keys::kEnter) open(ViewKind::instructions, state().subject);
    return key == keys::kEnter;
  }

  std::vector<Line> lines_;
};

}  // namespace

std::unique_ptr<View> make_source_view(Workspace& workspace) {
  return std::make_unique<SourceView>(workspace);
}

}  // namespace flamekit::terminal
