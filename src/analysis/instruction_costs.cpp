#include "analysis/instruction_costs.h"

#include <algorithm>

namespace flamekit {
namespace {

// An address in a module. The function there and the calls inlined into it are frames of one site.
struct Site {
  FrameId marked;
  GroupId home{};
  uint64_t address = 0;  // in its routine
};

// The sites of one routine, or those that have none for one reason.
struct Home {
  std::variant<RoutineId, CodeAbsence> place;
  FrameId marked;
  SelfAndTotal cost;
  std::optional<size_t> listed_at;  // in the result
};

class InstructionWeigher {
 public:
  InstructionWeigher(const Profile& profile, const WeighedStacks& stacks, MachineCode& code)
      : profile_(profile), stacks_(stacks), code_(code) {}

  InstructionCosts run(const FrameMarks& marks, size_t most_routines) {
    find_sites(marks);
    find_homes();
    weigh_homes();
    choose_routines(most_routines);
    if (!result_.routines.empty()) weigh_instructions();
    return std::move(result_);
  }

 private:
  using SiteKey = std::tuple<ModuleId, uint64_t>;

  SiteKey key_of(FrameId id) const {
    const Frame& frame = profile_.frames[id];
    return {profile_.functions[frame.function].module, frame.address};
  }

  bool is_inlined(FrameId frame) const { return profile_.frames[frame].inlined; }

  void find_sites(const FrameMarks& marks) {
    HashMap<SiteKey, GroupId> ids;
    for (const FrameId frame : ids_of(profile_.frames)) {
      if (marks[frame] == 0) continue;
      const auto [id, is_new] = ids.try_emplace(key_of(frame), id_at<GroupId>(sites_.size()));
      if (is_new) sites_.add({frame});
      if (!is_inlined(frame)) sites_[id->second].marked = frame;
    }
    for (const FrameId frame : ids_of(profile_.frames)) {
      const auto id = ids.find(key_of(frame));
      const bool is_there = marks[frame] != 0 || profile_.frames[frame].address != 0;
      site_of_.add(id != ids.end() && is_there ? id->second : kNo<GroupId>);
    }
  }

  void find_homes() {
    HashMap<std::tuple<RoutineId, std::string>, GroupId> ids;
    for (Site& site : sites_) {
      const auto found = code_.find(describe(profile_, site.marked));
      const auto* place = std::get_if<CodePlace>(&found);
      const auto* absence = std::get_if<CodeAbsence>(&found);
      const auto [id, is_new] =
          ids.try_emplace(place != nullptr ? std::tuple(place->routine, std::string())
                                           : std::tuple(kNo<RoutineId>, absence->cause_and_cure),
                          id_at<GroupId>(homes_.size()));
      if (is_new && place != nullptr) homes_.add({place->routine, site.marked});
      if (is_new && absence != nullptr) homes_.add({*absence, site.marked});
      site.home = id->second;
      if (place != nullptr) site.address = place->address;
      Home& home = homes_[site.home];
      if (is_inlined(home.marked) && !is_inlined(site.marked)) home.marked = site.marked;
    }
  }

  template <class GroupOf>
  FrameGroups group_frames(GroupOf group_of) const {
    FrameGroups groups(profile_.frames.size(), kNo<GroupId>);
    for (const FrameId frame : ids_of(profile_.frames)) {
      if (site_of_[frame] != kNo<GroupId>) groups[frame] = group_of(frame, sites_[site_of_[frame]]);
    }
    return groups;
  }

  void weigh_homes() {
    const FrameGroups groups = group_frames([](FrameId, const Site& site) { return site.home; });
    const auto costs = costs_by_group(stacks_, groups, homes_.size());
    for (const GroupId id : ids_of(homes_)) homes_[id].cost = costs[id];
  }

  void choose_routines(size_t most) {
    std::vector<Home*> by_cost;
    for (Home& home : homes_) {
      if (!home.cost.total.is_zero()) by_cost.push_back(&home);
    }
    std::ranges::stable_sort(by_cost, {}, [this](const Home* home) {
      return std::tuple(Weight() - home->cost.self.weight.magnitude(),
                        Weight() - home->cost.total.weight.magnitude(),
                        profile_.name_of(home->marked));
    });
    std::vector<RoutineId> ids;
    for (Home* home : by_cost) {
      if (const auto* absence = std::get_if<CodeAbsence>(&home->place)) {
        result_.absences.emplace_back(home->marked, *absence);
      } else if (result_.routines_found++ < most) {
        home->listed_at = result_.routines.size();
        ids.push_back(std::get<RoutineId>(home->place));
        result_.routines.push_back({&code_[ids.back()], home->marked, home->cost});
      }
    }
    code_.disassemble(ids);
  }

  // A caller's address is the last byte of its call, and so belongs to the instruction before it.
  void weigh_instructions() {
    std::vector<size_t> starts{0};
    for (const RoutineCosts& costs : result_.routines)
      starts.push_back(starts.back() + costs.routine->instructions.size());
    const FrameGroups groups = group_frames([&](FrameId frame, const Site& site) {
      const std::optional<size_t> at = homes_[site.home].listed_at;
      if (!at) return kNo<GroupId>;
      const size_t index = result_.routines[*at].routine->index_at(site.address);
      result_.routines[*at].frames.emplace_back(frame, index);
      return id_at<GroupId>(starts[*at] + index);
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
  IdVector<GroupId, Home> homes_;
  InstructionCosts result_;
};

}  // namespace

InstructionCosts instruction_costs(const Profile& profile, const WeighedStacks& stacks,
                                   const FrameMarks& marks, MachineCode& code,
                                   size_t most_routines) {
  return InstructionWeigher(profile, stacks, code).run(marks, most_routines);
}

}  // namespace flamekit
