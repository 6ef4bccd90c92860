#include "formats/interchange/otlp/writer.h"

#include <map>

#include "analysis/measures.h"
#include "base/release.h"
#include "formats/interchange/otlp/conventions.h"
#include "formats/interchange/otlp/json_codec.h"
#include "formats/interchange/otlp/label_writer.h"
#include "formats/interchange/otlp/stack_writer.h"
#include "formats/shared/tables/value_unit.h"

namespace flamekit::otlp {
namespace {

constexpr Reason kDated{Severity::note, "dated",
                        "the profile has no date, so it ends when it was last written", ""};
constexpr Reason kUndated{Severity::note, "undated",
                          "the profile has no date, so other tools will show it in 1970",
                          "save it as a file first, whose date is then used"};

// From the profile's times to the format's, which count from 1970.
class Calendar {
 public:
  explicit Calendar(const WriteContext& context) {
    const FleetOptions& fleet = context.fleet;
    const TimeRange range = context.profile.time_range.value_or(TimeRange{});
    if (!is_date(range.last)) {
      if (fleet.clock_start && context.profile.time_range) {
        offset_ = *fleet.clock_start;
      } else if (fleet.end) {
        offset_ = Int128{*fleet.end} - range.last;
      }
      if (!fleet.clock_start) context.diagnostics.report(fleet.end ? kDated : kUndated);
    }
    offset_ = std::max(offset_, -Int128{range.first});
    start_ = range.first;
    end_ = range.last;
  }

  UnixNano date_of(Nanoseconds time) const {
    return UnixNano{static_cast<uint64_t>(time + offset_)};
  }

  // A profile's samples lie before its end, and not on it.
  void hear_of_sample(Nanoseconds time) { end_ = std::max(end_, Int128{time} + 1); }

  UnixNano start() const { return date_of(start_); }
  uint64_t duration() const { return static_cast<uint64_t>(end_ - start_); }

 private:
  Int128 offset_ = 0;
  Nanoseconds start_ = 0;
  Int128 end_ = 0;
};

// Rows of one table and resource that all have times, or all have none. They become one profile
// for each of the table's metrics.
struct RowGroup {
  struct Identity {
    Index stack = 0;
    LabelWriter::LabelsId labels{};
    std::vector<size_t> rows;
  };

  HashMap<std::tuple<Index, LabelWriter::LabelsId>, size_t> positions;
  std::vector<Identity> identities;
};

class MessageWriter {
 public:
  explicit MessageWriter(WriteContext& context)
      : context_(context),
        profile_(context.profile),
        calendar_(context),
        stacks_(context, dictionary_),
        labels_(context, dictionary_) {}

  ProfilesData write() && {
    std::map<GroupKey, RowGroup> groups;
    for (const TableId table : ids_of(profile_.tables)) group_rows(table, groups);

    ProfilesData data;
    for (Resource& resource : labels_.take_resources()) {
      data.resources.push_back({.resource = std::move(resource), .scopes = {new_scope()}});
    }
    std::set<MetricId> written;
    for (const auto& [key, group] : groups) {
      const SampleTable& table = profile_.tables[key.table];
      for (const MetricId metric : default_first(table.metrics)) {
        ProfileMessage& message = profiles_of(data, key.resource).emplace_back(new_profile(metric));
        add_samples(message, table, *table.column(metric), group, key.is_timed);
        written.insert(metric);
      }
    }
    for (const MetricId metric : ids_of(profile_.metrics)) {
      if (!written.contains(metric)) profiles_of(data, 0).push_back(new_profile(metric));
    }
    data.dictionary = std::move(dictionary_).finish();
    context_.wrote_all_metrics();
    return data;
  }

 private:
  // Viewers show the first profile, so those of the default metric come first.
  struct GroupKey {
    bool lacks_default = false;
    size_t resource = 0;
    TableId table{};
    bool is_timed = false;

    auto key() const { return std::tie(lacks_default, resource, table, is_timed); }
    bool operator<(const GroupKey& other) const { return key() < other.key(); }
  };

  static std::vector<ProfileMessage>& profiles_of(ProfilesData& data, size_t resource) {
    return data.resources[resource].scopes.front().profiles;
  }

  std::vector<MetricId> default_first(std::vector<MetricId> metrics) const {
    std::stable_partition(metrics.begin(), metrics.end(),
                          [&](MetricId id) { return id == context_.metric; });
    return metrics;
  }

  void group_rows(TableId id, std::map<GroupKey, RowGroup>& groups) {
    const SampleTable& table = profile_.tables[id];
    const bool lacks_default = table.column(context_.metric) == nullptr;
    for (size_t row = 0; row < table.size(); ++row) {
      const Index stack = stacks_.index_of_stack(table.stacks[row]);
      const LabelWriter::LabelsId labels = labels_.id_of(table.tracks[row], table.tags_at(row));
      const bool is_timed = table.time_at(row) != kNoTime;
      if (is_timed) calendar_.hear_of_sample(table.times[row]);
      RowGroup& group = groups[{lacks_default, labels_[labels].resource, id, is_timed}];
      const auto [entry, is_new] =
          group.positions.try_emplace({stack, labels}, group.identities.size());
      if (is_new) group.identities.push_back({stack, labels});
      group.identities[entry->second].rows.push_back(row);
    }
  }

  ScopeProfiles new_scope() const {
    const TagInfo choice{keys::kDefaultSampleType, profile_.metrics[context_.metric].name};
    return {.scope = {"flamekit", std::string(release_number()), {plain_attribute(choice)}}};
  }

  // A count's period type is that of the weight which it counts.
  ProfileMessage new_profile(MetricId id) {
    const Metric& metric = profile_.metrics[id];
    const Metric& sampled = profile_.metrics[weight_behind(profile_, id).value_or(id)];
    return {
        .sample_type = value_type(metric.name, metric),
        .time = calendar_.start(),
        .duration = calendar_.duration(),
        .period_type = value_type(sampled.event.empty() ? sampled.name : sampled.event, sampled),
        .period = std::max<int64_t>(sampled.period.rounded().to_integer().value_or(0), 0)};
  }

  ValueType value_type(std::string_view name, const Metric& metric) {
    return {dictionary_.text(name), dictionary_.text(spell_value_unit(metric))};
  }

  void add_samples(ProfileMessage& message, const SampleTable& table,
                   const LargeVector<Weight>& weights, const RowGroup& group, bool is_timed) const {
    for (const RowGroup::Identity& identity : group.identities) {
      const LabelWriter::Labels& labels = labels_[identity.labels];
      SampleMessage& sample = message.samples.emplace_back(
          SampleMessage{identity.stack, labels.attributes, labels.link});
      Weight sum;
      for (const size_t row : identity.rows) {
        sum += weights[row];
        if (!is_timed) continue;
        sample.values.push_back(as_integer(weights[row]));
        sample.times.push_back(calendar_.date_of(table.times[row]));
      }
      if (!is_timed) sample.values = {as_integer(sum)};
    }
  }

  WriteContext& context_;
  const Profile& profile_;
  Calendar calendar_;
  DictionaryWriter dictionary_;
  StackWriter stacks_;
  LabelWriter labels_;
};

void write_protobuf(WriteContext& context) {
  context.output.write(ProtobufEncoder::encode(MessageWriter(context).write()));
}

void write_json(WriteContext& context) {
  encode_json(MessageWriter(context).write(), context.output);
}

constexpr Writer writer_with(void (*write)(WriteContext&)) {
  return {
      .carries = {Detail::times, Detail::threads, Detail::tags, Detail::modules, Detail::files,
                  Detail::lines, Detail::addresses, Detail::frame_kinds, Detail::negative_weights},
      .carries_symbols = CarriedSymbols::beside_names,
      .carries_empty_stacks = true,
      .write = write};
}

}  // namespace

const Writer kWriter = writer_with(write_protobuf);
const Writer kJsonWriter = writer_with(write_json);

}  // namespace flamekit::otlp
