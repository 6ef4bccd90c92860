#include "formats/shared/spans/legacy_flows.h"

namespace flamekit {

FlowPointId add_legacy_flow_event(FlowEvents& flows, const AsyncEvent& event,
                                  bool binds_to_enclosing) {
  FlowRole role = FlowRole::finish;
  if (event.phase == 's') role = FlowRole::start;
  if (event.phase == 't') role = FlowRole::step;

  const FlowPointId point =
      flows.add_point(event.time, role == FlowRole::finish && !binds_to_enclosing);
  const FlowKey key{flows.scope({event.category, event.name, event.id_scope, event.id,
                                 event.is_id_local ? std::to_string(event.pid) : ""})};
  flows.link(point, key, role, event.name);
  return point;
}

std::optional<FlowRole> role_of_bound_event(bool flows_in, bool flows_out) {
  if (flows_out) return flows_in ? FlowRole::step : FlowRole::start;
  return flows_in ? std::optional(FlowRole::finish) : std::nullopt;
}

}  // namespace flamekit
