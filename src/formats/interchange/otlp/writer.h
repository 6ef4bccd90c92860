// OpenTelemetry profiles, with the field numbers of opentelemetry-proto 1.10 and later. A file is
// also the body of a request to export it.
#pragma once

#include "formats/writer.h"

namespace flamekit::otlp {

extern const Writer kWriter;
extern const Writer kJsonWriter;

}  // namespace flamekit::otlp
