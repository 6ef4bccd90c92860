#include "render/label_summary.h"

#include <fmt/format.h>

#include "analysis/weighed_stacks.h"
#include "base/at_most.h"
#include "base/text.h"
#include "base/unicode.h"
#include "render/captions.h"
#include "render/text_table.h"

namespace flamekit {
namespace {

// As many as fit on a line, which is at least one.
std::string describe_values(const KeySummary& summary, Weight whole) {
  constexpr size_t kRoom = 46;
  constexpr size_t kValueWidth = 36;
  std::vector<std::string> parts;
  for (const auto& [value, total] : summary.commonest) {
    parts.push_back(fmt::format("{} ({})", describe_label_value(value, kValueWidth),
                                format_share(share(total, whole))));
    if (parts.size() > 1 && column_width(join(parts, ", ")) > kRoom) {
      parts.pop_back();
      break;
    }
  }
  return join(parts, ", ");
}

}  // namespace

std::string describe_label_value(const LabelValue& value, size_t columns) {
  std::string text = value.text.empty() ? "\"\"" : printable(value.with_unit());
  size_t width = column_width(text);
  if (width <= columns) return text;
  const std::string start = cut_to_width(text, columns / 3);
  std::string_view end = text;
  for (const size_t room = columns - column_width(start); width > room;)
    width -= static_cast<size_t>(column_width(take_character(end)));
  return start + std::string(end);
}

std::string labels_text(const Profile& profile, MetricId metric) {
  constexpr size_t kMostKeys = 12;
  constexpr size_t kMostValues = 5;
  constexpr size_t kKeyWidth = 24;
  const std::vector<KeySummary> keys = summarize_labels(profile, metric, kMostValues);
  if (keys.empty()) return "";
  TextTable table("lrlrl", "  ");
  for (const KeySummary& key : at_most(kMostKeys, keys)) {
    const Weight whole = magnitude_of(profile, key.metric);
    table.add({cut_to_width(printable(key.key), kKeyWidth), format_share(share(key.total, whole)),
               key.metric == metric ? "" : "of " + profile.metrics[key.metric].name,
               (key.has_more ? "over " : "") + describe_count(key.distinct, "values"),
               describe_values(key, whole)});
  }
  std::string text = fmt::format("\nLabels ({})\n{}", keys.size(), table.to_string());
  if (keys.size() > kMostKeys)
    text += fmt::format("  and {} more; --json lists all\n", keys.size() - kMostKeys);
  return text;
}

void write_labels(JsonWriter& json, const Profile& profile, MetricId metric) {
  constexpr size_t kMostValues = 10;
  json.key("labels").begin_array();
  for (const KeySummary& key : summarize_labels(profile, metric, kMostValues)) {
    json.begin_object().key("key").string(key.key);
    json.key("metric").string(profile.metrics[key.metric].name);
    json.key("total").literal(key.total.to_string());
    json.key("distinct").integer(static_cast<int64_t>(key.distinct));
    json.key("has_more").boolean(key.has_more);
    json.key("values").begin_array();
    for (const auto& [value, total] : key.commonest) {
      json.begin_object().key("value").string(value.text);
      if (!value.unit.empty()) json.key("unit").string(value.unit);
      json.key("total").literal(total.to_string()).end_object();
    }
    json.end_array().end_object();
  }
  json.end_array();
}

}  // namespace flamekit
