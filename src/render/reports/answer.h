// The findings of `flamekit compare`, in words.
#pragma once

#include "analysis/diff/findings.h"

namespace flamekit {

// `3.1% more CPU time (2.6% to 3.6%), in parse`.
std::string describe_answer(const Comparison& comparison, const Findings& findings);

// Whether the change is within the limit of the gate. Empty if there is none.
std::string describe_gate(const Findings& findings);

// `8 pairs, together on 1 core, in 4.9 s`.
std::string describe_method(const Comparison& comparison, const Findings& findings);

// What to try next, if anything.
std::vector<std::string> advice_on(const Comparison& comparison, const Findings& findings);

// `+2.6% to +3.6%`. Empty if an end is open.
std::string describe_bounds(Bounds fractions);

}  // namespace flamekit
