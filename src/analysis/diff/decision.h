// From the interval of a change to a verdict, and to whether more runs could alter it.
#pragma once

#include <optional>

#include "analysis/diff/pairs.h"

namespace flamekit {

// Both are fractions of the cost before.
struct Tolerance {
  double same_within = 0.01;
  std::optional<double> most_growth;  // that a gate lets pass
};

enum class Outcome : uint8_t { changed, same, undecided };
enum class Gate : uint8_t { none, passed, failed, undecided };

struct Decision {
  Decision(Bounds change, const Tolerance& tolerance);

  // With a gate, only the gate's question counts.
  bool is_undecided() const {
    return gate == Gate::none ? outcome == Outcome::undecided : gate == Gate::undecided;
  }

  Outcome outcome = Outcome::undecided;
  double bound = 0;  // within which it is the same, or would have had to be
  Gate gate = Gate::none;
  bool is_clear = false;
};

}  // namespace flamekit
