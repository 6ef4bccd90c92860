#include "formats/shared/json/json_provenance.h"

#include <fmt/format.h>

namespace flamekit {

Provenance Provenance::of(const WriteContext& context, bool is_timed) {
  constexpr Nanoseconds kExactInDoubles = int64_t{1} << 53;
  const Metric& metric = context.profile.metrics[context.metric];
  const TimeRange range = context.profile.time_range.value_or(TimeRange{});
  const bool is_far = is_timed && range.last > kExactInDoubles;
  return {metric.name, metric.unit, is_timed, Weight(is_far ? range.first : 0)};
}

std::optional<Provenance> Provenance::read(const JsonObject& parent) {
  if (!parent["flamekit"]) return std::nullopt;
  const JsonObject note(parent["flamekit"]);
  note.check_whole();
  return Provenance{note.required("metric").text(), note["unit"].text(), note["timed"].is_true(),
                    Weight(note.required("origin").time(0))};
}

void Provenance::write(JsonWriter& json) const {
  json.key("flamekit").begin_object();
  json.key("metric").string(metric).key("unit").string(unit);
  json.key("timed").boolean(is_timed).key("origin").literal(origin.to_string());
  json.end_object();
}

std::string Provenance::title(const WriteContext& context) const {
  const std::string_view name = context.title.empty() ? std::string_view("profile") : context.title;
  return is_timed ? std::string(name) : fmt::format("{} ({})", name, kSyntheticName);
}

void drain(JsonWriter& json, Output& output) {
  constexpr size_t kEnoughBytes = size_t{64} * 1024;
  if (json.text().size() >= kEnoughBytes) output.write(json.take());
}

}  // namespace flamekit
