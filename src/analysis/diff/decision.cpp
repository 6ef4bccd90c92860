#include "analysis/diff/decision.h"

namespace flamekit {

Decision::Decision(Bounds change, const Tolerance& tolerance) : bound(tolerance.same_within) {
  const std::optional<double> limit = tolerance.most_growth;
  if (change.lie_within(bound)) {
    outcome = Outcome::same;
  } else if (change.excludes_zero()) {
    outcome = Outcome::changed;
  } else if (limit && change.lie_within(*limit)) {
    outcome = Outcome::same;
    bound = *limit;
  }
  if (!limit) {
    // A change that may still lie within the bound may yet turn out to be no change to speak of.
    is_clear = outcome == Outcome::same || change.low > bound || change.high < -bound;
    return;
  }
  gate = change.low > *limit ? Gate::failed : Gate::undecided;
  if (change.high <= *limit) gate = Gate::passed;
  is_clear = gate != Gate::undecided && outcome != Outcome::undecided;
}

}  // namespace flamekit
