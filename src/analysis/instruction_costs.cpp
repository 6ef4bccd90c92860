#include "analysis/instruction_costs.h"

#include <algorithm>

namespace flamekit {
namespace {

// An address in a module. The function there and the calls inlined into it are frames of one site.
struct Site {
  FrameId marked;
  SelfAndTotal cost;
  std::optional<CodePlace> place;
};

class InstructionWeigher {
 public:
  InstructionWeigher(const Profile& profile, const WeighedStacks& stacks, MachineCode& code)
      : profile_(profile), stacks_(stacks), code_(code) {}

  InstructionCosts run(const FrameMarks& marks, size_t most_routines) {
    find_sites(marks);
    place_sites();
    if (result_.routines.empty()) return std::move(result_);
    weigh_routines();
    result_.routines_found = result_.routines.size();
    choose_routines(most_routines);
    weigh_instructions();
    return std::move(result_);
  }

 private:
  using SiteKey = std::tuple<ModuleId, uint64_t>;

  SiteKey key_of(FrameId id) const {
    const Frame& frame = profile_.frames[id];
    return {profile_.functions[frame.function].module, frame.address};
  }

  void find_sites(const FrameMarks& marks) {
    HashMap<SiteKey, GroupId> ids;
    for (const FrameId frame : ids_of(profile_.frames)) {
      if (marks[frame] == 0) continue;
      const auto [id, is_new] = ids.try_emplace(key_of(frame), id_at<GroupId>(sites_.size()));
      if (is_new) sites_.add({frame});
      if (!profile_.frames[frame].inlined) sites_[id->second].marked = frame;
    }
    for (const FrameId frame : ids_of(profile_.frames)) {
      const auto id = ids.find(key_of(frame));
      const bool is_there = marks[frame] != 0 || profile_.frames[frame].address != 0;
      site_of_.add(id != ids.end() && is_there ? id->second : kNo<GroupId>);
    }
    const auto costs = costs_by_group(stacks_, site_of_, sites_.size());
    for (const GroupId id : ids_of(sites_)) sites_[id].cost = costs[id];
  }

  void place_sites() {
    std::vector<Site*> by_cost;
    for (Site& site : sites_) {
      if (!site.cost.total.is_zero()) by_cost.push_back(&site);
    }
    std::ranges::stable_sort(by_cost, std::greater(),
                             [](const Site* site) { return site->cost.total.weight.magnitude(); });
    for (Site* site : by_cost) {
      auto found = code_.find(describe(profile_, site->marked));
      if (auto* absence = std::get_if<CodeAbsence>(&found)) {
        note_absence(site->marked, std::move(*absence));
        continue;
      }
      site->place = std::get<CodePlace>(found);
      const RoutineId id = site->place->routine;
      const auto [index, is_new] = indexes_.try_emplace(id, result_.routines.size());
      if (is_new) result_.routines.push_back({&code_[id], site->marked});
      if (!profile_.frames[site->marked].inlined)
        result_.routines[index->second].frame = site->marked;
    }
  }

  void note_absence(FrameId frame, CodeAbsence absence) {
    const auto is_same = [&](const auto& known) {
      return known.second.cause_and_cure == absence.cause_and_cure;
    };
    if (std::ranges::none_of(result_.absences, is_same))
      result_.absences.emplace_back(frame, std::move(absence));
  }

  // `group_of(frame, place, index of its routine)`.
  template <class GroupOf>
  FrameGroups group_frames(GroupOf group_of) const {
    FrameGroups groups(profile_.frames.size(), kNo<GroupId>);
    for (const FrameId frame : ids_of(profile_.frames)) {
      if (site_of_[frame] == kNo<GroupId>) continue;
      const std::optional<CodePlace>& place = sites_[site_of_[frame]].place;
      const auto index = place ? indexes_.find(place->routine) : indexes_.end();
      if (index != indexes_.end())
        groups[frame] = id_at<GroupId>(group_of(frame, *place, index->second));
    }
    return groups;
  }

  void weigh_routines() {
    const FrameGroups groups =
        group_frames([](FrameId, const CodePlace&, size_t routine) { return routine; });
    const auto costs = costs_by_group(stacks_, groups, result_.routines.size());
    for (const GroupId id : ids_of(costs)) result_.routines[index_of(id)].whole = costs[id];
  }

  void choose_routines(size_t most) {
    std::vector<std::pair<RoutineId, size_t>> order(indexes_.begin(), indexes_.end());
    std::ranges::sort(order, {}, [&](const auto& entry) {
      const RoutineCosts& costs = result_.routines[entry.second];
      return std::tuple(Weight() - costs.whole.self.weight.magnitude(),
                        Weight() - costs.whole.total.weight.magnitude(), costs.routine->symbol,
                        entry.second);
    });
    order.resize(std::min(order.size(), most));
    std::vector<RoutineCosts> chosen;
    std::vector<RoutineId> ids;
    indexes_.clear();
    for (const auto& [id, index] : order) {
      indexes_.emplace(id, chosen.size());
      chosen.push_back(std::move(result_.routines[index]));
      ids.push_back(id);
    }
    result_.routines = std::move(chosen);
    code_.disassemble(ids);
  }

  // A caller's address is the last byte of its call, and so belongs to the instruction before it.
  void weigh_instructions() {
    std::vector<size_t> starts{0};
    for (const RoutineCosts& costs : result_.routines)
      starts.push_back(starts.back() + costs.routine->instructions.size());
    const FrameGroups groups = group_frames([&](FrameId frame, const CodePlace& place, size_t at) {
      const std::vector<Instruction>& all = result_.routines[at].routine->instructions;
      const auto after = std::ranges::upper_bound(all, place.address, {}, &Instruction::address);
      const auto index = static_cast<size_t>(std::max<ptrdiff_t>(after - all.begin() - 1, 0));
      result_.routines[at].frames.emplace_back(frame, index);
      return starts[at] + index;
    });
    const auto costs = costs_by_group(stacks_, groups, starts.back());
    for (size_t at = 0; at < result_.routines.size(); ++at) {
      for (size_t index = starts[at]; index < starts[at + 1]; ++index)
        result_.routines[at].instructions.push_back(costs[id_at<GroupId>(index)]);
    }
  }

  const Profile& profile_;
  const WeighedStacks& stacks_;
  MachineCode& code_;
  IdVector<GroupId, Site> sites_;
  FrameGroups site_of_;
  HashMap<RoutineId, size_t> indexes_;  // in the result
  InstructionCosts result_;
};

}  // namespace

InstructionCosts instruction_costs(const Profile& profile, const WeighedStacks& stacks,
                                   const FrameMarks& marks, MachineCode& code,
                                   size_t most_routines) {
  return InstructionWeigher(profile, stacks, code).run(marks, most_routines);
}

}  // namespace flamekit
