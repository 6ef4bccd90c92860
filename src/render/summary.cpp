#include "render/summary.h"

#include <fmt/format.h>

#include "analysis/view.h"
#include "base/at_most.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "base/unicode.h"
#include "render/label_summary.h"
#include "render/notes.h"
#include "render/text_table.h"

namespace flamekit {
namespace {

struct ThreadTotal {
  ThreadInfo thread;  // under the name that it did most work under
  Weight total;
  std::vector<std::string_view> other_names;
};

// Heaviest first. A thread that was renamed has a track for each name.
std::vector<ThreadTotal> thread_totals(const Summary& summary) {
  const Profile& profile = summary.profile;
  IdVector<TrackId, Weight> totals(profile.tracks.size());
  for (const SampleTable& table : profile.tables) {
    const auto* weights = table.column(summary.metric);
    for (size_t row = 0; weights != nullptr && row < table.size(); ++row)
      totals[table.tracks[row]] += (*weights)[row];
  }
  std::vector<ThreadTotal> tracks;
  for (const TrackId track : ids_of(profile.tracks)) {
    const bool is_thread =
        profile.tracks[track].is_known() && profile.tracks[track].kind == TrackKind::thread;
    if (is_thread) tracks.push_back({describe(profile, track), totals[track]});
  }
  std::ranges::stable_sort(tracks, std::greater(), &ThreadTotal::total);

  std::vector<ThreadTotal> threads;
  HashMap<std::tuple<int64_t, int64_t>, size_t> by_ids;
  for (const ThreadTotal& track : tracks) {
    const ThreadInfo& info = track.thread;
    // 0 is the idle task of every core, or stands for no id, and -1 is any task that has exited.
    const size_t index =
        info.tid > 0 ? by_ids.try_emplace({info.pid, info.tid}, threads.size()).first->second
                     : threads.size();
    if (index == threads.size()) threads.push_back({info});
    ThreadTotal& thread = threads[index];
    thread.total += track.total;
    const bool is_new_name = !info.name.empty() && info.name != thread.thread.name &&
                             std::ranges::count(thread.other_names, info.name) == 0;
    if (is_new_name) thread.other_names.push_back(info.name);
  }
  std::ranges::stable_sort(threads, std::greater(), &ThreadTotal::total);
  return threads;
}

// A worker may take the name of each of its jobs.
std::string describe_other_names(std::span<const std::string_view> names) {
  if (names.empty()) return "";
  return names.size() <= 2
             ? "also named " + join(names, ", ")
             : fmt::format("also named {} and {} more", names.front(), names.size() - 1);
}

std::string_view severity_name(Severity severity) {
  constexpr std::string_view kNames[] = {"note", "warning", "skipped"};
  return kNames[static_cast<size_t>(severity)];
}

std::string seconds(Nanoseconds time) {
  return Weight::parse(std::to_string(time), -9).value_or(Weight()).to_string();
}

std::string describe_ids(const ThreadInfo& thread) {
  std::vector<std::string> ids;
  if (thread.pid != kUnknownTaskId) ids.push_back(fmt::format("pid {}", thread.pid));
  if (thread.tid != kUnknownTaskId) ids.push_back(fmt::format("tid {}", thread.tid));
  return join(ids, ", ");
}

std::string origins_text(const Summary& summary) {
  TextTable table("ll");
  for (const Origin& origin : summary.origins) {
    const std::string wrappings =
        origin.wrappings.empty() ? "" : " (" + join(origin.wrappings, ", ") + ")";
    table.add({"Input", origin.name});
    table.add({"Format", std::string(origin.format) + wrappings});
  }
  if (const auto range = summary.profile.time_range) {
    const Weight duration = Weight(range->last) - Weight(range->first);
    table.add({"Time",
               fmt::format("{}, from {} s to {} s", format_quantity(duration, units::kNanoseconds),
                           seconds(range->first), seconds(range->last))});
  }
  if (const size_t flows = summary.profile.flows.size(); flows > 0) {
    table.add({"Flows", group_digits(Weight(static_cast<int64_t>(flows)))});
  }
  return table.to_string();
}

std::string metrics_text(const Summary& summary) {
  TextTable table("lrll", "  ");
  for (const MetricId id : listed_metrics(summary.profile)) {
    const Metric& metric = summary.profile.metrics[id];
    const bool names_event = !metric.event.empty() && !metric.name.starts_with(metric.event);
    table.add({metric.name, format_quantity(summary.profile.total(id), metric.unit),
               names_event ? "of " + metric.event : "",
               id == summary.profile.default_metric ? "(default)" : ""});
  }
  return "\nMetrics\n" + table.to_string();
}

std::string threads_text(const Summary& summary) {
  constexpr size_t kMostThreads = 12;
  const std::vector<ThreadTotal> threads = thread_totals(summary);
  if (threads.empty()) return "";
  const Weight whole = summary.profile.total(summary.metric);
  TextTable table("llrrl", "  ");
  for (const auto& [thread, total, other_names] : at_most(kMostThreads, threads)) {
    table.add({std::string(thread.name), describe_ids(thread),
               format_quantity(total, summary.profile.metrics[summary.metric].unit),
               format_share(share(total, whole)), describe_other_names(other_names)});
  }
  std::string text = fmt::format("\nThreads ({})\n{}", threads.size(), table.to_string());
  if (threads.size() > kMostThreads)
    text += fmt::format("  and {} more; --json lists all\n", threads.size() - kMostThreads);
  return text;
}

std::string diagnostics_text(const Diagnostics& diagnostics) {
  std::string skipped;
  std::string others;
  for (const WordedNote& note : worded_notes(diagnostics)) {
    const std::string line = note.cure.empty() ? note.message : note.message + "; " + note.cure;
    (note.severity == Severity::skipped ? skipped : others) += "  " + printable(line) + "\n";
  }
  return (skipped.empty() ? "\nNothing was skipped.\n" : "\nSkipped\n" + skipped) +
         (others.empty() ? "" : "\nNotes\n" + others);
}

void write_origins(JsonWriter& json, const Summary& summary) {
  json.key("inputs").begin_array();
  for (const Origin& origin : summary.origins) {
    json.begin_object().key("name").string(origin.name).key("format").string(origin.format);
    json.key("wrappings").begin_array();
    for (const std::string_view wrapping : origin.wrappings) json.string(wrapping);
    json.end_array().end_object();
  }
  json.end_array();
}

void write_metrics(JsonWriter& json, const Profile& profile) {
  json.key("metrics").begin_array();
  for (const MetricId id : ids_of(profile.metrics)) {
    const Metric& metric = profile.metrics[id];
    json.begin_object().key("name").string(metric.name).key("unit").string(metric.unit);
    json.key("total")
        .literal(profile.total(id).to_string())
        .key("default")
        .boolean(id == profile.default_metric);
    if (!metric.event.empty()) json.key("event").string(metric.event);
    json.end_object();
  }
  json.end_array();
}

void write_threads(JsonWriter& json, const Summary& summary) {
  json.key("threads").begin_array();
  for (const auto& [thread, total, other_names] : thread_totals(summary)) {
    json.begin_object().key("name").string(thread.name);
    if (thread.pid != kUnknownTaskId) json.key("pid").integer(thread.pid);
    if (thread.tid != kUnknownTaskId) json.key("tid").integer(thread.tid);
    if (!other_names.empty()) {
      json.key("other_names").begin_array();
      for (const std::string_view name : other_names) json.string(name);
      json.end_array();
    }
    json.key("total").literal(total.to_string()).end_object();
  }
  json.end_array();
}

void write_diagnostics(JsonWriter& json, const Diagnostics& diagnostics) {
  json.key("diagnostics").begin_array();
  for (const Diagnostic& entry : diagnostics.entries()) {
    json.begin_object().key("code").string(entry.reason.code);
    json.key("severity").string(severity_name(entry.reason.severity));
    json.key("count").literal(std::to_string(entry.count)).key("file").string(entry.file);
    if (const Place place = entry.first_place; place.kind != Place::Kind::whole_file) {
      json.key(place.kind == Place::Kind::line ? "line" : "byte")
          .literal(std::to_string(place.position));
    }
    json.key("message").string(entry.message()).end_object();
  }
  json.end_array();
}

}  // namespace

std::string summary_text(const Summary& summary) {
  return origins_text(summary) + metrics_text(summary) + threads_text(summary) +
         labels_text(summary.profile, summary.metric) + diagnostics_text(summary.diagnostics);
}

std::string summary_json(const Summary& summary) {
  JsonWriter json;
  json.begin_object();
  write_origins(json, summary);
  write_metrics(json, summary.profile);
  write_threads(json, summary);
  write_labels(json, summary.profile, summary.metric);
  json.key("time_range");
  if (const auto range = summary.profile.time_range) {
    json.begin_object()
        .key("first_ns")
        .integer(range->first)
        .key("last_ns")
        .integer(range->last)
        .end_object();
  } else {
    json.null();
  }
  json.key("flows").literal(std::to_string(summary.profile.flows.size()));
  write_diagnostics(json, summary.diagnostics);
  return json.end_object().text() + "\n";
}

}  // namespace flamekit
