#include "cli/pushing/otel_variables.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "console/console.h"

namespace flamekit::cli {
namespace {

void set_pair(Pairs& pairs, std::string key, std::string value) {
  std::erase_if(pairs, [&](const auto& pair) { return pair.first == key; });
  pairs.emplace_back(std::move(key), std::move(value));
}

}  // namespace

ExporterVariable::ExporterVariable(std::string_view setting)
    : name(fmt::format("OTEL_EXPORTER_OTLP_PROFILES_{}", setting)),
      value(trim(environment(name.c_str()))) {
  if (is_set()) return;
  name = fmt::format("OTEL_EXPORTER_OTLP_{}", setting);
  value = trim(environment(name.c_str()));
  is_for_profiles = false;
}

std::optional<std::string> percent_decoded(std::string_view text) {
  std::string decoded;
  while (contains(text, "%")) {
    decoded += take_until(text, '%');
    const std::optional<uint8_t> byte = parse_integer<uint8_t>(text.substr(0, 2), 16);
    if (!byte || text.size() < 2) return std::nullopt;
    decoded += static_cast<char>(*byte);
    text.remove_prefix(2);
  }
  return decoded.append(text);
}

std::optional<Pairs> parse_pairs(std::string_view text) {
  Pairs pairs;
  for (std::string_view entry : split(text, ",")) {
    if (trim(entry).empty()) continue;
    if (!contains(entry, "=")) return std::nullopt;
    std::optional<std::string> key = percent_decoded(trim(take_until(entry, '=')));
    std::optional<std::string> value = percent_decoded(trim(entry));
    if (!key || !value || key->empty()) return std::nullopt;
    set_pair(pairs, *std::move(key), *std::move(value));
  }
  return pairs;
}

Pairs resource_attributes() {
  std::optional<Pairs> given = parse_pairs(environment("OTEL_RESOURCE_ATTRIBUTES"));
  if (!given) {
    throw UsageError(
        "OTEL_RESOURCE_ATTRIBUTES is malformed; write key=value,key=value, with %2C for a comma "
        "and %25 for a percent sign");
  }
  Pairs attributes = *std::move(given);
  if (const std::string_view service = environment("OTEL_SERVICE_NAME"); !service.empty()) {
    set_pair(attributes, "service.name", std::string(service));
  }
  return attributes;
}

}  // namespace flamekit::cli
