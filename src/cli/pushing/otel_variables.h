// OpenTelemetry's standard environment variables. An empty one is unset. No message quotes their
// values, which may be secret.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flamekit::cli {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// `OTEL_EXPORTER_OTLP_PROFILES_SETTING`, or else `OTEL_EXPORTER_OTLP_SETTING`.
struct ExporterVariable {
  explicit ExporterVariable(std::string_view setting);

  bool is_set() const { return !value.empty(); }

  std::string name;
  std::string_view value;
  bool is_for_profiles = true;
};

// Nothing if a `%` lacks its two digits.
std::optional<std::string> percent_decoded(std::string_view text);

// From `key=value,key=value`, percent-encoded. Of two with one key, the later stays.
std::optional<Pairs> parse_pairs(std::string_view text);

// From `OTEL_RESOURCE_ATTRIBUTES` and `OTEL_SERVICE_NAME`. Throws UsageError, since a profile that
// went without them would be filed where nobody looks.
Pairs resource_attributes();

}  // namespace flamekit::cli
