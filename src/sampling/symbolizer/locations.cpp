#include "sampling/symbolizer/locations.h"

namespace flamekit::sampling {

VeilId Locations::veil(const Veil& veil) {
  for (const VeilId id : ids_of(veils_)) {
    if (veils_[id] == veil) return id;
  }
  return veils_.add(veil);
}

const UnwindRule* Locations::unwind_rule(FrameId location) {
  if (index_of(location) >= rules_.size()) rules_.resize(locations_.size());
  std::optional<const UnwindRule*>& known = rules_[index_of(location)];
  if (!known) {
    std::optional<UnwindRule> rule = image_of(location).unwind_rule(locations_[location].place);
    known = rule ? &rule_store_.emplace_back(*std::move(rule)) : nullptr;
  }
  return *known;
}

// A JIT's code keeps frame pointers, and is often entered by a jump from what was really called.
bool Locations::is_false_caller(FrameId callee, FrameId caller) {
  if (image_of(callee).kind() == FrameKind::jit) return false;
  if (!refutes_guess_.contains(caller)) {
    refutes_guess_[caller] = image_of(caller).refutes_guess(locations_[caller].place);
  }
  return refutes_guess_[caller];
}

}  // namespace flamekit::sampling
