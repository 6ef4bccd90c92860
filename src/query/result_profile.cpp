#include "query/result_profile.h"

#include <fmt/format.h>

#include "analysis/view.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/interchange/folded/spelling.h"
#include "model/stack_mapper.h"
#include "query/functions.h"

namespace flamekit::query {
namespace {

constexpr Reason kMixedWeights{Severity::warning, "mixed-weights",
                               "the result adds up the weights of several metrics",
                               "pass --metric, or select the column `metric` too"};

std::optional<size_t> place_of_column(const std::vector<std::string>& columns,
                                      std::string_view name) {
  const auto found = std::ranges::find(columns, name, to_lower);
  return found == columns.end() ? std::nullopt : std::optional<size_t>(found - columns.begin());
}

// Rows arrive before it is known what their weights were made of, so they are first kept as
// columns.
class ResultReader {
 public:
  ResultReader(Database& database, Statement& statement, Needs needs)
      : database_(database),
        statement_(statement),
        source_(database.subject().profile),
        target_(needs),
        frames_(source_.frames.size(), kNo<FrameId>),
        tracks_(source_.tracks.size(), kNo<TrackId>),
        tags_(source_.tag_sets.size(), kNo<TagSetId>),
        stacks_(source_.stacks) {}

  Profile read(Diagnostics& diagnostics) && {
    while (statement_.step()) read_row();
    const std::set<MetricId> weighed = database_.tables().take_weighed_metrics();
    if (weighed.size() > 1 && !metric_column_ && !unit_column_) {
      diagnostics.report(kMixedWeights, {}, join_metric_names(source_, weighed));
    }
    std::vector<TableId> tables;
    for (const auto& [name, unit] : measures_) tables.push_back(table_for(name, unit, weighed));
    for (const Entry& row : rows_)
      target_.add(tables[index_of(row.measure)], row.sample, row.weight);

    const std::string& usual = source_.metrics[database_.subject().metric].name;
    if (const auto same = target_.profile().find_metric(usual)) target_.set_default_metric(*same);
    // Without times of its own, it covers those of its input, which may be a date.
    if (source_.time_range && !target_.profile().time_range) {
      target_.cover_time(source_.time_range->first);
      target_.cover_time(source_.time_range->last);
    }
    if (track_column_) target_.set_default_root(source_.default_root);
    if (source_.spells_kinds) target_.spell_kinds();
    return std::move(target_).finish();
  }

 private:
  enum class MeasureId : uint32_t {};

  struct Entry {
    Sample sample;
    MeasureId measure;
    Weight weight;
  };

  Value at(std::optional<size_t> column) const { return column ? statement_.at(*column) : Value(); }

  StringId text_at(std::optional<size_t> column) {
    const Value value = at(column);
    const auto* text = std::get_if<std::string_view>(&value);
    return text != nullptr ? texts_.intern(*text) : StringId{};
  }

  void read_row() {
    const Value amount = at(weight_column_);
    if (amount == Value()) return;  // as sum() has it
    const std::optional<Weight> weight = weight_of(amount);
    if (!weight) throw Error("expected a number in `weight`");
    const std::optional<Weight> time = weight_of(at(time_column_));
    rows_.push_back({{.stack = stack(at(stack_column_)),
                      .track = track(at(track_column_)),
                      .time = time ? time->rounded().to_integer().value_or(kNoTime) : kNoTime,
                      .tags = tags(at(labels_column_))},
                     measures_.intern({text_at(metric_column_), text_at(unit_column_)}),
                     *weight});
  }

  StackId stack(const Value& value) {
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      StackId stack = kEmptyStack;
      for (const std::string_view name : split(*text, ";")) {
        if (!name.empty()) stack = target_.stack(stack, target_.frame(folded::parse_frame(name)));
      }
      return stack;
    }
    const auto step = [this](StackId parent, FrameId frame) {
      if (frames_[frame] == kNo<FrameId>) frames_[frame] = target_.frame(describe(source_, frame));
      return target_.stack(parent, frames_[frame]);
    };
    return stacks_.map(as_stack(source_, value).value_or(kEmptyStack), step);
  }

  TrackId track(const Value& value) {
    if (const auto* name = std::get_if<std::string_view>(&value)) {
      return target_.thread({.name = *name});
    }
    const std::optional<TrackId> id = as_track(source_, value);
    if (!id) return {};
    if (tracks_[*id] == kNo<TrackId>) tracks_[*id] = target_.thread(describe(source_, *id));
    return tracks_[*id];
  }

  TagSetId tags(const Value& value) {
    const TagSetId id = as_labels(source_, value).value_or(kNoTags);
    if (tags_[id] != kNo<TagSetId>) return tags_[id];
    tags_[id] = kNoTags;
    for (const TagInfo& tag : describe(source_, id)) tags_[id] = target_.tag(tags_[id], tag);
    return tags_[id];
  }

  // What a weight is when the result does not say, from what the statement made it of.
  Metric implied_metric(const std::set<MetricId>& weighed) const {
    const Mentions& mentions = statement_.mentions();
    const auto calls = [&](auto... names) { return (mentions.functions.contains(names) || ...); };
    Metric count{.name = std::string(units::kCount), .unit = std::string(units::kCount)};
    if (calls("count") && !calls("sum", "total", "avg", "max")) return count;
    if (weighed.size() == 1) return source_.metrics[*weighed.begin()];
    const bool are_times = std::ranges::all_of(
        weighed, [&](MetricId id) { return source_.metrics[id].unit == units::kNanoseconds; });
    if (are_times && (!weighed.empty() || mentions.has("span", "dur"))) {
      return {.name = "time", .unit = std::string(units::kNanoseconds)};
    }
    return count;
  }

  TableId table_for(StringId name, StringId unit, const std::set<MetricId>& weighed) {
    const std::optional<MetricId> known = source_.find_metric(texts_[name]);
    Metric metric = name != StringId{} && known ? source_.metrics[*known] : implied_metric(weighed);
    if (unit != StringId{} && texts_[unit] != metric.unit) {
      metric = {.name = std::string(texts_[unit]), .unit = std::string(texts_[unit])};
    }
    const MetricId id =
        target_.metric(name != StringId{} ? texts_[name] : metric.name, metric.unit);
    if (!metric.event.empty()) target_.set_event(id, metric.event);
    return target_.table({id});
  }

  Database& database_;
  Statement& statement_;
  const Profile& source_;
  ProfileBuilder target_;
  IdVector<FrameId, FrameId> frames_;
  IdVector<TrackId, TrackId> tracks_;
  IdVector<TagSetId, TagSetId> tags_;
  StackMapper stacks_;
  StringTable texts_;
  Dictionary<MeasureId, std::tuple<StringId, StringId>> measures_;  // a metric's name and unit
  LargeVector<Entry> rows_;

  const std::optional<size_t> stack_column_ = place_of_column(statement_.columns(), "stack");
  const std::optional<size_t> weight_column_ = place_of_column(statement_.columns(), "weight");
  const std::optional<size_t> time_column_ = place_of_column(statement_.columns(), "time");
  const std::optional<size_t> track_column_ = place_of_column(statement_.columns(), "track");
  const std::optional<size_t> metric_column_ = place_of_column(statement_.columns(), "metric");
  const std::optional<size_t> unit_column_ = place_of_column(statement_.columns(), "unit");
  const std::optional<size_t> labels_column_ = place_of_column(statement_.columns(), "labels");
};

}  // namespace

void check_is_profile(const std::vector<std::string>& columns) {
  if (place_of_column(columns, "stack") && place_of_column(columns, "weight")) return;
  throw UsageError(fmt::format(
      "a profile needs the columns stack and weight, and the result has {}; name them with AS, as "
      "in `SELECT stack, count(*) AS weight`, or write a table: .csv, .json, .md or .txt",
      columns.empty() ? "none" : join(columns, ", ")));
}

Profile as_profile(Database& database, Statement& statement, Needs needs,
                   Diagnostics& diagnostics) {
  check_is_profile(statement.columns());
  try {
    return ResultReader(database, statement, needs).read(diagnostics);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw UsageError(fmt::format("the result is no profile: {}", error.what()));
  }
}

}  // namespace flamekit::query
