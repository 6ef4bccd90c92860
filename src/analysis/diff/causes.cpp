#include "analysis/diff/causes.h"

#include <algorithm>
#include <climits>

#include "analysis/diff/difference.h"
#include "analysis/filters/code_kinds.h"

namespace flamekit {
namespace {

constexpr size_t kMostCauses = 3;

// As parts of the whole change.
constexpr double kLeastPartOfACause = 0.2;
constexpr double kPartThatIsEnough = 0.75;

struct Suspect {
  // The test was of all its stacks, and says nothing once most of their change is set aside.
  bool is_certain() const { return !cause.change().is_noise && is_mostly_left; }

  // If some stacks all grow by one factor, this is greatest for just those: a caller adds cost that
  // has not changed, and a callee has only some of the change.
  double fit() const {
    // Among many small functions, some stand out by chance, and libraries have the most.
    const double doubts = std::max(std::log(0.5 / of_cost), 0.0) + (is_own ? 0 : 1.5);
    const double sure = std::clamp(of_change - doubts * deviation, 0.0, 1.0);
    // What has nearly all the cost tells little, but may be all that there is to tell.
    constexpr double kLeast = 0.05;
    const double rest = std::max(1 - of_cost, kLeast);
    return sure * sure * std::max(sure / of_cost - 1, kLeast) * std::sqrt(rest);
  }

  // Where one part of the user's code has as much of the change, that is the better answer.
  bool answers_for(const Suspect& library_function) const {
    constexpr double kMostOfOnePart = 2.0 / 3;
    constexpr double kAsMuch = 0.9;
    return is_own && of_cost < kMostOfOnePart && of_change >= kAsMuch * library_function.of_change;
  }

  bool has_stacks_of(const Suspect& other) const {
    constexpr double kNearly = 0.1;
    return std::abs(of_cost / other.of_cost - 1) < kNearly &&
           std::abs(of_change / other.of_change - 1) < kNearly;
  }

  Cause cause;
  FrameId frame{};
  bool is_own = false;
  bool is_around_all = false;
  bool is_mostly_left = true;

  // Its parts of the whole, and the standard error of the last.
  double of_cost = 0;
  double of_change = 0;
  double deviation = 0;
};

// A library may have a function of the same name. Any that matters is in a run of one side.
std::set<std::string_view> own_functions(const Comparison& comparison) {
  const MatchedFunctions& matched = comparison.matched();
  std::set<std::string_view> names;
  for (const size_t run : {size_t{0}, comparison.runs().size() - 1}) {
    const FrameMarks is_own = own_frames(comparison.runs()[run].profile);
    for (const FrameId frame : ids_of(is_own)) {
      if (is_own[frame] != 0) names.insert(matched.name_of(matched.groups[run][frame]));
    }
  }
  return names;
}

// Takes one cause after another, and each time sets its stacks aside.
class CauseFinder {
 public:
  explicit CauseFinder(const Comparison& comparison)
      : overall_(comparison.overall()),
        profile_(difference_of(comparison, RootBy::none).profile),
        after_(profile_.default_metric),
        before_(profile_.metrics[after_].baseline.value_or(after_)),
        own_names_(own_functions(comparison)),
        depths_(profile_.frames.size(), INT_MAX) {
    for (const FunctionChange& function : comparison.functions())
      by_name_[function.name] = &function;
    const LargeIdVector<StackId, uint32_t> depths = profile_.stacks.depths();
    for (const StackId stack : ids_of(profile_.stacks)) {
      if (stack == kEmptyStack) continue;
      int& least = depths_[profile_.stacks.frame(stack)];
      least = std::min(least, static_cast<int>(depths[stack]));
    }
  }

  std::vector<Cause> find() {
    std::vector<Suspect> found;
    for (double explained = 0; explained < kPartThatIsEnough && found.size() < kMostCauses;) {
      std::vector<Suspect> suspects = list_suspects();
      if (!found.empty()) std::erase_if(suspects, std::not_fn(&Suspect::is_certain));
      if (std::ranges::all_of(suspects, &Suspect::is_around_all)) break;
      found.push_back(likeliest_of(std::move(suspects)));
      if (!found.back().is_certain()) break;
      explained += found.back().of_change;
      set_aside(found.back());
    }
    std::ranges::stable_sort(found, std::greater(), &Suspect::of_change);
    std::vector<Cause> causes;
    for (const Suspect& suspect : found) {
      if (std::ranges::count(causes, suspect.cause.function, &Cause::function) == 0)
        causes.push_back({suspect.cause.function, suspect.cause.is_in_self, suspect.of_change});
    }
    return causes;
  }

 private:
  std::vector<Suspect> list_suspects() const {
    const FunctionTable before(profile_, WeighedStacks(profile_, before_));
    const FunctionTable after(profile_, WeighedStacks(profile_, after_));
    std::vector<Suspect> suspects;
    for (const GroupId id : ids_of(after.functions)) {
      const FunctionCost& function = after.functions[id];
      const auto known = by_name_.find(function.name);
      if (function.frame == kNo<FrameId> || known == by_name_.end()) continue;
      const auto consider = [&](Cost FunctionCost::* which) {
        const double old = (before.functions[id].*which).weight.to_double();
        const double now = (function.*which).weight.to_double();
        const double whole_change = overall_.amount().to_double();
        if ((now - old) / whole_change < kLeastPartOfACause) return;
        const Cause cause{known->second, which == &FunctionCost::self};
        suspects.push_back(
            {.cause = cause,
             .frame = function.frame,
             .is_own = own_names_.contains(function.name),
             .is_around_all = !cause.is_in_self && is_around_all(*cause.function, overall_),
             .is_mostly_left = (now - old) / cause.change().amount().to_double() > 0.5,
             .of_cost = (old + now) / (overall_.before + overall_.after).to_double(),
             .of_change = (now - old) / whole_change,
             .deviation = cause.change().deviation / std::abs(whole_change)});
      };
      consider(&FunctionCost::total);
      consider(&FunctionCost::self);
    }
    return suspects;
  }

  // The calls of a chain fit equally well. Its user will look for the innermost of their own,
  // or else for where it enters a library.
  Suspect likeliest_of(std::vector<Suspect> suspects) const {
    const std::vector<Suspect> all = suspects;
    std::erase_if(suspects, [&](const Suspect& one) {
      const auto answers = [&](const Suspect& other) { return other.answers_for(one); };
      return !one.is_own && std::ranges::any_of(all, answers);
    });
    const Suspect best = std::ranges::max(
        suspects, {}, [](const Suspect& one) { return std::pair(!one.is_around_all, one.fit()); });
    std::erase_if(suspects, [&](const Suspect& one) {
      return !one.has_stacks_of(best) || (one.is_around_all && !one.is_own);
    });
    return std::ranges::max(suspects, {}, [this](const Suspect& one) {
      const Frame& frame = profile_.frames[one.frame];
      const int depth = depths_[one.frame];
      return std::tuple(one.is_own, frame.kind != FrameKind::kernel, !frame.inlined,
                        one.is_own ? depth : -depth, one.fit());
    });
  }

  void set_aside(const Suspect& suspect) {
    LargeIdVector<StackId, uint8_t> is_its(profile_.stacks.size());
    for (const StackId stack : ids_of(profile_.stacks)) {
      if (stack == kEmptyStack) continue;
      const bool is_below = !suspect.cause.is_in_self && is_its[profile_.stacks.parent(stack)] != 0;
      is_its[stack] = is_below || profile_.stacks.frame(stack) == suspect.frame ? 1 : 0;
    }
    for (SampleTable& table : profile_.tables) {
      for (size_t row = 0; row < table.size(); ++row) {
        if (is_its[table.stacks[row]] == 0) continue;
        for (LargeVector<Weight>& column : table.weights) column[row] = Weight();
      }
    }
  }

  const Change& overall_;
  Profile profile_;  // it has one frame for each function
  MetricId after_;
  MetricId before_;
  std::set<std::string_view> own_names_;
  IdVector<FrameId, int> depths_;
  HashMap<std::string_view, const FunctionChange*> by_name_;
};

}  // namespace

std::vector<Cause> causes_of(const Comparison& comparison) {
  if (comparison.overall().amount().is_zero()) return {};
  return CauseFinder(comparison).find();
}

}  // namespace flamekit
