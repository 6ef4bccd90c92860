// Flows as the Trace Event Format has them, and Perfetto's legacy events after it.
#pragma once

#include <optional>
#include <string_view>

#include "formats/shared/spans/async_spans.h"

namespace flamekit {

// An event of phase `s`, `t` or `f`, whose id counts together with its category and name. An `f`
// belongs to the track's next span, unless it `binds_to_enclosing`. The point is not yet placed.
FlowPointId add_legacy_flow_event(FlowEvents& flows, const AsyncEvent& event,
                                  bool binds_to_enclosing);

// Of a span or an instant that has a `bind_id`. Empty if no flow comes in or goes out.
std::optional<FlowRole> role_of_bound_event(bool flows_in, bool flows_out);

}  // namespace flamekit
