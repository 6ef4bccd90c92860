#include "analysis/diff/verdict.h"

#include <algorithm>

namespace flamekit {

std::string_view verdict_of(const FunctionChange& function) {
  const Change& change =
      function.total.is_noise || function.total.amount().is_zero() ? function.self : function.total;
  if (change.amount().is_zero() && function.total.amount().is_zero()) return "same";
  if (function.is_noise()) return "noise";
  if (function.total.after.is_zero()) return "gone";
  if (function.total.before.is_zero()) return "new";
  return change.amount().is_negative() ? "less" : "more";
}

bool has_changed(const FunctionChange& function) {
  return verdict_of(function) != "same" && !function.is_noise();
}

bool may_be_drift(const FunctionChange& function) {
  const auto is_certain = [](const Change& change) {
    return !change.is_noise && !change.may_be_drift && !change.amount().is_zero();
  };
  return has_changed(function) && !is_certain(function.self) && !is_certain(function.total);
}

// A change in self cost shows where the cause is; its callers' totals only follow.
std::vector<const FunctionChange*> by_importance(const Comparison& comparison) {
  std::vector<const FunctionChange*> functions;
  for (const FunctionChange& function : comparison.functions()) functions.push_back(&function);
  const auto importance = [](const FunctionChange* function) {
    const Weight self = function->self.amount().magnitude();
    const Weight total = function->total.amount().magnitude();
    const bool is_real = !function->is_noise();
    return std::tuple(is_real, is_real && function->self.is_noise ? Weight() : self, total);
  };
  std::ranges::sort(functions, [&](const FunctionChange* a, const FunctionChange* b) {
    const auto order = importance(a) <=> importance(b);
    return std::is_neq(order) ? std::is_gt(order) : a->name < b->name;
  });
  return functions;
}

bool has_grown_by_more_than(const Change& change, double fraction) {
  return !change.is_noise &&
         change.amount().to_double() > fraction * change.before.magnitude().to_double();
}

}  // namespace flamekit
