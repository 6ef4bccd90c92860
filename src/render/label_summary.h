// Labels in words, and what `flamekit info` says of them: their keys, and the heaviest values.
#pragma once

#include "analysis/labels.h"
#include "base/json_writer.h"

namespace flamekit {

// For people. A long one loses its middle, since paths and URLs mostly differ at their ends.
std::string describe_label_value(const LabelValue& value, size_t columns);

// Empty if there are none.
std::string labels_text(const Profile& profile, MetricId metric);

void write_labels(JsonWriter& json, const Profile& profile, MetricId metric);

}  // namespace flamekit
