// A function between its callers and its callees, as in `flamekit top --calls`.
#include "terminal/views/subject_view.h"

namespace flamekit::terminal {
namespace {

class CallsView final : public SubjectView {
 public:
  using SubjectView::SubjectView;

  std::string_view hints() const override {
    return "Enter go there  Backspace back  4 source  5 instructions  f focus";
  }

 private:
  enum class Relation : uint8_t { caller, self, callee };

  struct Call {
    Relation relation;
    std::string name;
    Weight weight;
    Weight before;
  };

  void forget() override { calls_.clear(); }

  void gather(GroupId subject) override {
    std::map<std::pair<Relation, GroupId>, Call> found;
    const auto weigh = [&](MetricId metric, Weight Call::* side) {
      const auto& [stacks, table] = figures().weighing_to_leaves(metric);
      const auto add = [&, &all = table.functions](Relation relation, GroupId id, Weight weight) {
        Call& call = found.try_emplace({relation, id}, Call{relation}).first->second;
        call.name = all[id].name;
        call.*side = weight;
      };
      if (table.functions[subject].total.is_zero()) return;
      add(Relation::self, subject, table.functions[subject].self.weight);
      for (const CallEdge& edge : call_edges(stacks, table.groups, subject)) {
        edge.callee == subject ? add(Relation::caller, edge.caller, edge.weight)
                               : add(Relation::callee, edge.callee, edge.weight);
      }
    };
    weigh(figures().metric(), &Call::weight);
    if (figures().baseline()) weigh(*figures().baseline(), &Call::before);

    for (auto& entry : found) calls_.push_back(std::move(entry.second));
    // The heaviest of each kind lie next to the function, and so are in sight with it.
    std::ranges::stable_sort(calls_, {}, [](const Call& call) {
      const Weight size = std::max(call.weight.magnitude(), call.before.magnitude());
      return std::pair(call.relation, call.relation == Relation::caller ? size : Weight() - size);
    });
  }

  size_t first_cursor() const override {
    return static_cast<size_t>(std::ranges::count(calls_, Relation::caller, &Call::relation));
  }

  std::string identity_of(size_t row) const override {
    return static_cast<char>(calls_[row].relation) + calls_[row].name;
  }

  size_t size() const override { return calls_.size(); }
  std::string_view searched_text(size_t row) const override { return calls_[row].name; }

  std::vector<ListColumn> columns() override {
    std::vector<ListColumn> all = figures().baseline()
                                      ? change_columns()
                                      : std::vector{amount_column("Total"), share_column()};
    all.insert(all.end(), {{"Is", ColumnKind::text, 6}, {"Function", ColumnKind::name}});
    return all;
  }

  ListRow row_at(size_t row) override {
    constexpr const char* kRelations[] = {"caller", "self", "callee"};
    const Call& call = calls_[row];
    ListRow content;
    figures().baseline() ? add_change(content, call.before, call.weight, /*is_noise=*/false)
                         : add_amount(content, call.weight, figures().whole());
    const bool is_self = call.relation == Relation::self;
    content.cells.push_back({kRelations[static_cast<size_t>(call.relation)], Tone::faint});
    content.cells.push_back({call.name, is_self ? Tone::strong : Tone::plain});
    return content;
  }

  void note_cursor() override { workspace().choose(calls_[cursor()].name); }

  bool press(Key key) override {
    if (key == keys::kLeft) {
      workspace().undo();
    } else if (key == keys::kEnter || key == keys::kRight) {
      const Call& call = calls_[cursor()];
      open(call.relation == Relation::self ? ViewKind::source : ViewKind::calls, call.name);
    } else {
      return false;
    }
    return true;
  }

  std::vector<Call> calls_;
};

}  // namespace

std::unique_ptr<View> make_calls_view(Workspace& workspace) {
  return std::make_unique<CallsView>(workspace);
}

}  // namespace flamekit::terminal
