#include "analysis/diff/causes.h"

#include <algorithm>

#include "analysis/diff/difference.h"
#include "analysis/filters/code_kinds.h"

namespace flamekit {
namespace {

constexpr size_t kMostCauses = 3;

// As parts of the whole change.
constexpr double kLeastPartOfACause = 0.2;
constexpr double kPartThatIsEnough = 0.75;

struct Suspect {
  Cause cause;
  FrameId frame{};
  double part = 0;  // of the whole change
  double fit = 0;

  bool is_certain() const { return !cause.change().is_noise; }
};

// How well a function explains a change, from its parts of that and of the cost. If some stacks all
// grow by one factor, this is greatest for just those: a caller adds cost that has not changed, and
// a callee has only some of the change. What only keeps pace with the rest scores next to nothing.
double fit_of(double of_change, double of_cost) {
  constexpr double kNearlyKeepsPace = 0.8;
  return of_change * of_change * (of_change / of_cost - kNearlyKeepsPace);
}

// Takes one cause after another, and each time sets its stacks aside.
class CauseFinder {
 public:
  explicit CauseFinder(const Comparison& comparison)
      : overall_(comparison.overall()),
        profile_(difference_of(comparison, RootBy::none).profile),
        after_(profile_.default_metric),
        before_(profile_.metrics[after_].baseline.value_or(after_)),
        is_own_(own_frames(profile_)),
        depths_(profile_.frames.size(), SIZE_MAX) {
    for (const FunctionChange& function : comparison.functions())
      by_name_[function.name] = &function;
    LargeIdVector<StackId, size_t> depths(profile_.stacks.size());
    for (const StackId stack : ids_of(profile_.stacks)) {
      if (stack == kEmptyStack) continue;
      depths[stack] = depths[profile_.stacks.parent(stack)] + 1;
      size_t& least = depths_[profile_.stacks.frame(stack)];
      least = std::min(least, depths[stack]);
    }
  }

  std::vector<Cause> find() {
    std::vector<Suspect> found;
    for (double explained = 0; explained < kPartThatIsEnough && found.size() < kMostCauses;) {
      std::vector<Suspect> suspects = list_suspects();
      if (!found.empty()) std::erase_if(suspects, std::not_fn(&Suspect::is_certain));
      if (suspects.empty()) break;
      found.push_back(likeliest_of(std::move(suspects)));
      if (!found.back().is_certain()) break;
      explained += found.back().part;
      set_aside(found.back());
    }
    std::ranges::stable_sort(found, std::greater(), &Suspect::part);
    std::vector<Cause> causes;
    for (const Suspect& suspect : found) {
      if (std::ranges::count(causes, suspect.cause.function, &Cause::function) == 0)
        causes.push_back(suspect.cause);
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
      const auto consider = [&](Cost FunctionCost::*which) {
        const double old = (before.functions[id].*which).weight.to_double();
        const double now = (function.*which).weight.to_double();
        const double part = (now - old) / overall_.amount().to_double();
        const Cause cause{known->second, which == &FunctionCost::self};
        // Among many functions, some stand out by chance.
        const double doubt = cause.change().deviation / overall_.amount().magnitude().to_double();
        const double fit =
            fit_of(part - doubt, (old + now) / (overall_.before + overall_.after).to_double());
        if (part >= kLeastPartOfACause && fit > 0)
          suspects.push_back({cause, function.frame, part, fit});
      };
      if (!is_around_all(*known->second, overall_)) consider(&FunctionCost::total);
      consider(&FunctionCost::self);
    }
    return suspects;
  }

  // A chain of calls fits about equally well. Its user will look for the innermost of their own.
  Suspect likeliest_of(std::vector<Suspect> suspects) const {
    constexpr double kAboutEqual = 0.9;
    const double best = std::ranges::max(suspects, {}, &Suspect::fit).fit;
    std::erase_if(suspects, [&](const Suspect& one) { return one.fit < kAboutEqual * best; });
    return std::ranges::max(suspects, {}, [this](const Suspect& one) {
      return std::tuple(is_own_[one.frame], !profile_.frames[one.frame].inlined, depths_[one.frame],
                        one.fit);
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
  FrameMarks is_own_;
  IdVector<FrameId, size_t> depths_;
  HashMap<std::string_view, const FunctionChange*> by_name_;
};

}  // namespace

std::vector<Cause> causes_of(const Comparison& comparison) {
  if (comparison.overall().amount().is_zero()) return {};
  return CauseFinder(comparison).find();
}

}  // namespace flamekit
