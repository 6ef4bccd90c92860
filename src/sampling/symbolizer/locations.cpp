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

}  // namespace flamekit::sampling
