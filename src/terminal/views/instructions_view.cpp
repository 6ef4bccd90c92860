// What each instruction of a function costs, as in `flamekit top --disassemble`.
#include <fmt/format.h>

#include "base/error.h"
#include "names/tidy.h"
#include "render/captions.h"
#include "render/listing/instructions.h"
#include "terminal/views/subject_view.h"

namespace flamekit::terminal {
namespace {

class InstructionsView final : public SubjectView {
 public:
  using SubjectView::SubjectView;

  std::string_view hints() const override {
    return "n next hottest  Enter unfold or follow  z unfold all  Backspace back";
  }

 private:
  struct Entry {
    size_t routine;
    ListingRow row;
    bool is_caption = false;
  };

  void forget() override {
    entries_.clear();
    routines_.clear();
  }

  void gather(GroupId /*subject*/) override {
    constexpr size_t kMostRoutines = 25;
    const Profile& profile = figures().profile();
    MachineCode* const code = workspace().subject().code.get();
    if (is_lost_in_difference(Detail::addresses)) return;
    if (code == nullptr || !profile.details.has(Detail::addresses)) {
      return explain(
          "The profile has no addresses, and so no instructions. Those are in perf.data, pprof "
          "and flamekit's recordings of native code.");
    }
    const bool is_first_time = announced_.insert(state().subject).second;
    if (is_first_time) workspace().announce("Disassembling…");
    try {
      InstructionCosts costs =
          instruction_costs(profile, figures().weighing_to_leaves(figures().metric()).stacks,
                            figures().frames_named(state().subject), *code, kMostRoutines);
      if (!costs.absences.empty())
        explain("No instructions: " + costs.absences.front().second.cause_and_cure + ".");
      routines_ = std::move(costs.routines);
    } catch (const Error& error) {
      explain(fmt::format("No instructions: {}.", error.what()));
    }
    list();
    if (!routines_.empty() && is_first_time)
      workspace().say(doubt_about_sources(*routines_.front().routine, workspace().sources()));
  }

  void list() {
    entries_.clear();
    for (size_t index = 0; index < routines_.size(); ++index) {
      const RoutineCosts& costs = routines_[index];
      const std::string cost =
          fmt::format(": {} in its own code",
                      describe_part(costs.whole.self.weight, figures().whole(), figures().unit()));
      const int name_columns = std::max((screen_width() - width_of(cost) - 30) / 2, 16);
      const std::string caption =
          describe_routine(figures().profile(), costs, static_cast<size_t>(name_columns)) + cost;
      entries_.push_back({index, {.kind = ListedAs::source, .text = caption}, true});
      const Folding folding{is_unfolded_ ? 0 : Folding().least_share, opened_[costs.routine]};
      for (ListingRow& row : list_instructions(costs, folding, workspace().sources()))
        entries_.push_back({index, std::move(row)});
    }
  }

  const Routine& routine_at(size_t row) const { return *routines_[entries_[row].routine].routine; }

  std::string identity_of(size_t row) const override {
    return fmt::format("{} {} {}", routine_at(row).symbol, entries_[row].row.first,
                       entries_[row].row.address);
  }

  size_t size() const override { return entries_.size(); }
  std::string_view searched_text(size_t row) const override { return entries_[row].row.text; }

  // In a function that does little but call others, it is the calls that are hot.
  Weight heat_of(size_t row) const override {
    const ListingRow& listed = entries_[row].row;
    const auto& [self, total] = routines_.front().whole;
    const Cost& cost =
        share(self.weight, total.weight) < 0.1 ? listed.cost.total : listed.cost.self;
    return listed.kind == ListedAs::fold ? Weight() : cost.weight.magnitude();
  }

  bool has_calls() const {
    return std::ranges::any_of(routines_, [](const RoutineCosts& costs) {
      return costs.whole.total.weight != costs.whole.self.weight;
    });
  }

  std::vector<ListColumn> columns() override {
    std::vector<ListColumn> all{amount_column("Self"), share_column()};
    if (has_calls()) all.push_back(amount_column("In calls"));
    int address = 0;
    int arrows = 1;
    for (size_t row = 0; row < size(); ++row) {
      address = std::max(address, static_cast<int>(entries_[row].row.address.size()));
      if (row > 0 && entries_[row - 1].is_caption)
        arrows = std::max(arrows, width_of(entries_[row].row.arrows));
    }
    all.insert(all.end(), {{"At", ColumnKind::text, std::max(address, 2)},
                           {"", ColumnKind::text, arrows},
                           {"Instruction", ColumnKind::code}});
    return all;
  }

  ListRow row_at(size_t row) override {
    const auto& [routine, listed, is_caption] = entries_[row];
    if (is_caption) return {.caption = listed.text};
    ListRow content{.margins = {listed.place, listed.short_place}};
    add_amount(content, listed.cost.self.weight, routines_[routine].whole.self.weight);
    Tone tone = content.cells.back().tone;
    if (listed.kind != ListedAs::instruction)
      tone = listed.kind == ListedAs::source ? Tone::quoted : Tone::faint;
    const Weight in_calls = listed.cost.total.weight - listed.cost.self.weight;
    if (has_calls()) content.cells.push_back(in_calls.is_zero() ? Cell() : Cell{in_calls});
    content.cells.insert(
        content.cells.end(),
        {{listed.address, Tone::faint}, {listed.arrows, Tone::faint}, {listed.text, tone}});
    return content;
  }

  bool press(Key key) override {
    if (key != 'z' && key != keys::kEnter) return false;
    const size_t routine = entries_[cursor()].routine;
    const ListingRow row = entries_[cursor()].row;
    const Routine& code = routine_at(cursor());
    const Instruction& instruction = code.instructions[row.first];
    if (key == 'z') {
      is_unfolded_ = !is_unfolded_;
      opened_.clear();
      list();
      move_to(row_of(routine, instruction.address));
    } else if (row.kind == ListedAs::fold || (row.count == 1 && instruction.jump)) {
      unfold_and_go(routine, row.kind == ListedAs::fold ? instruction.address : *instruction.jump);
    } else if (row.count == 1 && !instruction.callee.empty()) {
      open(ViewKind::instructions, styled_name(instruction.callee, code.module, NameStyle::tidy));
    }
    return true;
  }

  size_t row_of(size_t routine, uint64_t address) const {
    size_t found = 0;
    for (size_t row = 0; row < size(); ++row) {
      const auto& [index, listed, is_caption] = entries_[row];
      const bool is_code = index == routine && listed.count > 0;
      if (is_code && routine_at(row).instructions[listed.first].address <= address) found = row;
    }
    return found;
  }

  void unfold_and_go(size_t routine, uint64_t address) {
    const size_t row = row_of(routine, address);
    if (entries_[row].row.kind == ListedAs::fold) {
      opened_[&routine_at(row)].insert(entries_[row].row.first);
      list();
    }
    move_to(row_of(routine, address));
  }

  std::vector<RoutineCosts> routines_;
  std::vector<Entry> entries_;
  std::map<const Routine*, std::set<size_t>> opened_;
  bool is_unfolded_ = false;
  std::set<std::string> announced_;
};

}  // namespace

std::unique_ptr<View> make_instructions_view(Workspace& workspace) {
  return std::make_unique<InstructionsView>(workspace);
}

}  // namespace flamekit::terminal
