// OpenTelemetry profiles, as protobuf or JSON, of opentelemetry-proto 1.8 and later.
#pragma once

#include "formats/reader.h"

namespace flamekit::otlp {

extern const Reader kReader;

}  // namespace flamekit::otlp
