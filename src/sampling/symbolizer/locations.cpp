#include "sampling/symbolizer/locations.h"

namespace flamekit::sampling {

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
