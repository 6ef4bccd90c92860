#include "formats/shared/tables/value_unit.h"

namespace flamekit {
namespace {

constexpr std::pair<std::string_view, ValueUnit> kValueUnits[] = {
    {"", {units::kCount}},
    {"nanoseconds", {units::kNanoseconds}},
    {"microseconds", {units::kNanoseconds, 1'000}},
    {"us", {units::kNanoseconds, 1'000}},
    {"milliseconds", {units::kNanoseconds, 1'000'000}},
    {"ms", {units::kNanoseconds, 1'000'000}},
    {"seconds", {units::kNanoseconds, 1'000'000'000}},
    {"s", {units::kNanoseconds, 1'000'000'000}},
    {"byte", {units::kBytes}},
    {"By", {units::kBytes}},
    {"kilobytes", {units::kBytes, 1 << 10}},
    {"megabytes", {units::kBytes, 1 << 20}},
};

}  // namespace

ValueUnit read_value_unit(std::string_view type, std::string_view unit) {
  if (unit == units::kCount && type == units::kSamples) return {units::kSamples};
  for (const auto& [word, meaning] : kValueUnits) {
    if (word == unit) return meaning;
  }
  return {unit};
}

std::string_view spell_value_unit(const Metric& metric) {
  if (metric.unit == units::kNanoseconds) return "nanoseconds";
  if (metric.unit == units::kSamples && metric.name == units::kSamples) return units::kCount;
  return metric.unit;
}

}  // namespace flamekit
