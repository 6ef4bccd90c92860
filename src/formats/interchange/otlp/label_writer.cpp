#include "formats/interchange/otlp/label_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

#include "formats/interchange/otlp/conventions.h"
#include "formats/shared/json/json_tags.h"

namespace flamekit::otlp {
namespace {

// A row's tags, and its thread as more of them. Each key is there once.
class RowTags {
 public:
  RowTags(const Profile& profile, TrackId track, TagSetId tags) {
    const ThreadInfo thread = describe(profile, track);
    if (!thread.process_name.empty()) all.push_back({keys::kProcessName, thread.process_name});
    add_id(keys::kProcessId, thread.pid);
    if (!thread.name.empty()) all.push_back({keys::kThreadName, thread.name});
    if (thread.kind == TrackKind::thread) add_id(keys::kThreadId, thread.tid);
    std::ranges::copy(describe(profile, tags), std::back_inserter(all));
    join_namesakes();
  }

  // Removes the two ids, if both are there and valid.
  std::optional<Link> take_link() {
    const auto id_under = [&](std::string_view key, size_t size) {
      const auto tag = std::ranges::find(all, key, &TagInfo::name);
      const auto id = tag != all.end() ? from_hex(tag->value) : std::nullopt;
      return id && id->size() == size && *id != std::string(size, '\0') ? id : std::nullopt;
    };
    const std::optional<std::string> trace = id_under(keys::kTraceId, Link::kTraceBytes);
    const std::optional<std::string> span = id_under(keys::kSpanId, Link::kSpanBytes);
    if (!trace || !span) return std::nullopt;
    std::erase_if(all, [](const TagInfo& tag) {
      return tag.name == keys::kTraceId || tag.name == keys::kSpanId;
    });
    return Link{{*trace}, {*span}};
  }

  std::vector<TagInfo> all;

 private:
  void add_id(std::string_view key, int64_t id) {
    if (id == kUnknownTaskId) return;
    all.push_back({key, texts_.emplace_back(std::to_string(id)), TagKind::integer});
  }

  // pprof lets a key have several values. Here they are one array.
  void join_namesakes() {
    HashMap<std::string_view, size_t> positions;
    std::vector<std::vector<TagInfo>> groups;
    for (const TagInfo& tag : all) {
      const auto [entry, is_new] = positions.try_emplace(tag.name, groups.size());
      (is_new ? groups.emplace_back() : groups[entry->second]).push_back(tag);
    }
    all.clear();
    for (const std::vector<TagInfo>& group : groups) {
      TagInfo& joined = all.emplace_back(group.front());
      if (group.size() == 1) continue;
      JsonWriter json;
      json.begin_array();
      for (const TagInfo& tag : group) write_tag_value(json, tag);
      joined.value = texts_.emplace_back(json.end_array().take());
      joined.kind = TagKind::json;
    }
  }

  std::deque<std::string> texts_;  // that tags point into
};

// As OpenTelemetry's own libraries name one.
std::string unknown_service(const std::vector<TagInfo>& resource) {
  const auto program = std::ranges::find(resource, keys::kProcessName, &TagInfo::name);
  return program == resource.end() ? "unknown_service"
                                   : fmt::format("unknown_service:{}", program->value);
}

}  // namespace

LabelWriter::LabelsId LabelWriter::id_of(TrackId track, TagSetId tags) {
  if (const auto known = known_.find(std::tuple(track, tags)); known != known_.end()) {
    return known->second;
  }
  Labels labels = share_out(track, tags);
  std::vector<Index> set = labels.attributes;
  std::ranges::sort(set);
  const auto [entry, is_new] = label_ids_.try_emplace(
      fmt::format("{} {} {}", labels.resource, labels.link, set), id_at<LabelsId>(labels_.size()));
  if (is_new) labels_.add(std::move(labels));
  return known_[{track, tags}] = entry->second;
}

LabelWriter::Labels LabelWriter::share_out(TrackId track, TagSetId tags) {
  RowTags row(context_.profile, track, tags);
  Labels labels;
  if (const std::optional<Link> link = row.take_link()) labels.link = dictionary_.add(*link);
  std::vector<TagInfo> of_resource;
  for (const TagInfo& tag : row.all) {
    if (is_overridden(tag.name)) continue;
    // A resource's attributes have no units.
    is_of_resource(tag.name) && tag.unit.empty()
        ? of_resource.push_back(tag)
        : labels.attributes.push_back(dictionary_.attribute(tag));
  }
  labels.resource = add_resource(std::move(of_resource));
  return labels;
}

bool LabelWriter::is_overridden(std::string_view key) const {
  return std::ranges::any_of(context_.fleet.attributes,
                             [&](const auto& given) { return given.first == key; });
}

size_t LabelWriter::add_resource(std::vector<TagInfo> tags) {
  for (const auto& [key, value] : context_.fleet.attributes) tags.push_back({key, value});
  const std::string service = unknown_service(tags);
  if (context_.fleet.needs_service && std::ranges::count(tags, keys::kService, &TagInfo::name) == 0)
    tags.push_back({keys::kService, service});
  std::ranges::sort(tags, {}, &TagInfo::name);

  Resource resource;
  for (const TagInfo& tag : tags) resource.attributes.push_back(plain_attribute(tag));
  const auto [entry, is_new] =
      resource_ids_.try_emplace(ProtobufEncoder::encode(resource), resources_.size());
  if (is_new) resources_.push_back(std::move(resource));
  return entry->second;
}

std::vector<Resource> LabelWriter::take_resources() {
  if (resources_.empty()) add_resource({});
  return std::move(resources_);
}

}  // namespace flamekit::otlp
