#include "formats/probes/bpftrace/json.h"

#include <fmt/format.h>

#include "base/json_reader.h"
#include "base/text.h"
#include "formats/probes/bpftrace/entry.h"

namespace flamekit::bpftrace {
namespace {

constexpr Reason kBadJson{Severity::skipped, "bpftrace-bad-json",
                          "skipped a line that is not valid JSON",
                          "keep other output out of the file: bpftrace -f json -o FILE"};
constexpr Reason kOtherMessage{Severity::note, "bpftrace-other-message",
                               "passed over a message that is not a map", ""};

// Version 0.24 quotes a number that a double cannot hold. A reader of its own keeps the key valid.
std::optional<Weight> read_count(JsonReader& json) {
  if (json.type() == JsonType::number) return Weight::parse(json.number());
  if (json.type() != JsonType::string) return std::nullopt;
  return parse_count(JsonReader(json.rest()).string());
}

// Version 0.23 escapes its keys twice. Every stack ends with a line break.
bool is_escaped_twice(std::string_view keys) {
  return !contains(keys, "\n") && (keys.ends_with("\\n") || contains(keys, "\\n,"));
}

void read_entry(CountedScan& scan, const std::string& map, std::string_view keys,
                JsonReader& json) {
  if (!is_escaped_twice(keys)) return add_entry(scan, map, keys, read_count(json));
  const std::string quoted = fmt::format("\"{}\"", keys);
  add_entry(scan, map, JsonReader(quoted).string(), read_count(json));
}

void read_maps(CountedScan& scan, JsonReader& json) {
  json.object([&](std::string_view name) {
    const std::string map(name);
    if (json.type() != JsonType::object) return pass_over_map(scan, map);
    json.object([&](std::string_view keys) { read_entry(scan, map, keys, json); });
  });
}

void read_data(CountedScan& scan, std::string_view type, JsonReader& json) {
  if (type == "attached_probes") return;
  const bool is_object = json.type() == JsonType::object;
  if (is_object && (type == "map" || type == "hist" || type == "stats"))
    return read_maps(scan, json);
  if (!is_object || type != "lost_events") return scan.report(kOtherMessage, excerpt(type));
  json.object([&](std::string_view key) {
    if (key == "events") report_lost_events(scan, static_cast<uint64_t>(json.integer()));
  });
}

void read_message(CountedScan& scan, JsonReader json) {
  std::optional<std::string> type;
  std::optional<JsonReader> data;
  const auto read_deferred_data = [&] {
    if (type && data) read_data(scan, *type, *data);
  };
  json.object([&](std::string_view key) {
    if (key == "type")
      type = json.string();
    else if (key == "data")
      data = json.defer();
    else
      return;
    read_deferred_data();
  });
  if (!type) return scan.report(kBadJson);
  if (!data) scan.report(kOtherMessage, excerpt(*type));
}

}  // namespace

void read_json_message(CountedScan& scan, std::string_view line) {
  try {
    read_message(scan, JsonReader(line));
  } catch (const Damage& damage) {
    scan.is_unterminated() ? scan.report(kCutOff) : scan.report(kBadJson, damage.what());
  }
}

}  // namespace flamekit::bpftrace
