// What to make of a comparison's figures.
#pragma once

#include "analysis/diff/comparison.h"

namespace flamekit {

// `more`, `less`, `new`, `gone`, `noise` or `same`.
std::string_view verdict_of(const FunctionChange& function);

bool has_changed(const FunctionChange& function);

// It has changed, but by no more than the machine's drift could explain.
bool may_be_drift(const FunctionChange& function);

// Real changes come first, the largest at the top.
std::vector<const FunctionChange*> by_importance(const Comparison& comparison);

// Noise is no growth.
bool has_grown_by_more_than(const Change& change, double fraction);

}  // namespace flamekit
