#include "formats/interchange/firefox/marker_writer.h"

#include <set>

#include "formats/shared/json/json_tags.h"

namespace flamekit::firefox {
namespace {

IdVector<TrackId, TrackId> find_hosts(const Profile& profile) {
  const auto key_of = [](const Track& one) {
    return std::tuple(one.pid, one.process_name, one.name);
  };
  HashMap<std::tuple<int64_t, StringId, StringId>, TrackId> latest_of_name;
  IdVector<TrackId, TrackId> hosts;
  for (const TrackId id : ids_of(profile.tracks)) {
    const Track& track = profile.tracks[id];
    // Of threads that share a name, it takes the latest before it.
    if (track.kind == TrackKind::thread) latest_of_name[key_of(track)] = id;
    hosts.add(latest_of_name.try_emplace(key_of(track), id).first->second);
  }
  return hosts;
}

void write_category(std::string_view name, std::string_view color, ColumnWriter& json) {
  json.begin_object().key("name").string(name).key("color").string(color);
  json.key("subcategories").begin_array().string(kNoCategory).end_array().end_object();
}

std::string key_of_tag(std::string_view name) { return std::string(kTagPrefix).append(name); }

}  // namespace

bool becomes_markers(const SampleTable& table, const Provenance& provenance) {
  return provenance.is_timed && (table.kind == RowKind::spans || table.kind == RowKind::instants);
}

MarkerWriter::MarkerWriter(WriteContext& context, const Provenance& provenance)
    : profile_(context.profile), origin_(provenance.origin), categories_{{StringId{}, 0}} {
  const IdVector<TrackId, TrackId> hosts = find_hosts(profile_);
  for (const SampleTable& table : profile_.tables) {
    if (!becomes_markers(table, provenance)) continue;
    add_table(table, hosts);
    context.written_metrics.insert(table.metrics.begin(), table.metrics.end());
  }
  int64_t next_index = std::ssize(kKindCategories);
  for (auto& [name, index] : categories_) index = next_index++;
}

void MarkerWriter::add_table(const SampleTable& table, const IdVector<TrackId, TrackId>& hosts) {
  for (size_t row = 0; row < table.size(); ++row) {
    if (table.time_at(row) == kNoTime) continue;
    const FrameId frame = profile_.stacks.frame(table.stacks[row]);
    categories_.try_emplace(category_of(frame));
    markers_[hosts[table.tracks[row]]].push_back(
        {table.times[row], table.end_at(row), frame, table.tags_at(row)});
  }
}

StringId MarkerWriter::category_of(FrameId frame) const {
  return profile_.modules[profile_.functions[profile_.frames[frame].function].module].path;
}

void MarkerWriter::write_meta(ColumnWriter& json) const {
  json.key("categories").begin_array();
  for (const KindCategory& kind : kKindCategories) write_category(kind.name, kind.color, json);
  for (const auto& [name, index] : categories_) {
    // The viewer takes the first grey one for its default.
    name == StringId{} ? write_category(kNoCategory, "grey", json)
                       : write_category(profile_.strings[name], "purple", json);
  }
  json.end_array();

  std::set<StringId> tag_names;
  for (const TagSetId id : ids_of(profile_.tag_sets)) {
    if (id != kNoTags) tag_names.insert(profile_.tag_sets[id].name);
  }
  json.key("markerSchema").begin_array().begin_object().key("name").string(kTaggedMarkerType);
  json.key("display").literal(R"(["marker-chart","marker-table"])").key("fields").begin_array();
  for (const StringId name : tag_names) {
    json.begin_object().key("key").string(key_of_tag(profile_.strings[name]));
    json.key("label").string(profile_.strings[name]).key("format").string("string").end_object();
  }
  json.end_array().end_object().end_array();
}

void MarkerWriter::write_data(TagSetId tags, ColumnWriter& json) const {
  if (tags == kNoTags) {
    json.null();
    return;
  }
  json.begin_object().key("type").string(kTaggedMarkerType);
  for (TagInfo tag : describe(profile_, tags)) {
    if (tag.kind == TagKind::json) tag.kind = TagKind::text;  // the viewer shows no objects
    write_tag_value(json.key(key_of_tag(tag.name)), tag);
  }
  json.end_object();
}

void MarkerWriter::write(TrackId track, ColumnWriter& json) const {
  const auto found = markers_.find(track);
  const std::span<const Marker> rows =
      found == markers_.end() ? std::span<const Marker>() : found->second;
  const auto write_time = [&](Nanoseconds time) {
    time == kNoTime ? json.null() : json.literal(in_milliseconds(Weight(time) - origin_));
  };
  json.begin_table("markers", rows.size());
  json.column("name", [&](size_t row) {
    json.integer(index_of(profile_.functions[profile_.frames[rows[row].frame].function].name));
  });
  json.column("startTime", [&](size_t row) { write_time(rows[row].start); });
  json.column("endTime", [&](size_t row) { write_time(rows[row].end); });
  json.column("phase", [&](size_t row) {
    json.integer(static_cast<int>(rows[row].end == kNoTime ? Phase::instant : Phase::interval));
  });
  json.column("category",
              [&](size_t row) { json.integer(categories_.at(category_of(rows[row].frame))); });
  json.column("data", [&](size_t row) { write_data(rows[row].tags, json); });
  json.end_object();
}

}  // namespace flamekit::firefox
