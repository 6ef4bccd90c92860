#include "formats/interchange/otlp/reader.h"

#include "formats/interchange/otlp/conventions.h"
#include "formats/interchange/otlp/framing.h"
#include "formats/interchange/otlp/label_reader.h"
#include "formats/interchange/otlp/metrics.h"
#include "formats/interchange/otlp/recognise.h"
#include "formats/interchange/otlp/stack_reader.h"

namespace flamekit::otlp {
namespace {

constexpr std::string_view kCheckWriter = "check the program that wrote it";
constexpr Reason kNoValues{Severity::skipped, "wrong-values",
                           "a sample has neither values nor times", kCheckWriter};
constexpr Reason kHugeValue{Severity::skipped, "huge-value",
                            "a sample weighs more than 10^25 in its base unit", kCheckWriter};
constexpr Reason kWrongTimes{Severity::warning, "wrong-times",
                             "a sample's times do not fit its values, which were kept without them",
                             kCheckWriter};

bool is_valid(UnixNano time) { return static_cast<uint64_t>(time) <= INT64_MAX; }

// The format asks that the first profile be shown, unless a converter from pprof names another.
class DefaultMetric {
 public:
  void hear_of(MetricId metric, bool has_samples) {
    if (has_samples && !first_) first_ = metric;
  }
  void hear_of_name(std::string_view name) {
    if (name_.empty()) name_ = name;
  }

  void apply(ProfileBuilder& profile) const {
    const auto named = name_.empty() ? std::nullopt : profile.profile().find_metric(name_);
    profile.set_default_metric(named.value_or(first_.value_or(MetricId{})));
  }

 private:
  std::optional<MetricId> first_;
  std::string name_;
};

class MessageReader {
 public:
  MessageReader(const Tables& tables, ReadContext& context, MetricReader& metrics,
                DefaultMetric& default_metric)
      : tables_(tables),
        context_(context),
        profile_(context.profile),
        metrics_(metrics),
        default_metric_(default_metric),
        stacks_(tables, context) {}

  void read(const ResourceProfiles& resource) {
    std::vector<Label> labels;
    labels.reserve(resource.resource.attributes.size());
    for (const auto& attribute : resource.resource.attributes) {
      labels.push_back(tables_.label(attribute));
    }
    const size_t of_resource = labels.size();
    for (const ScopeProfiles& scope : resource.scopes) {
      labels.resize(of_resource);
      add_labels_of(scope.scope, labels);
      for (const Columns& columns : metrics_.tables_in(scope, tables_)) read_table(columns, labels);
    }
  }

 private:
  // One value of one sample.
  struct Observation {
    Sample sample;
    size_t message = 0;
    size_t position = 0;
  };

  void add_labels_of(const Scope& scope, std::vector<Label>& labels) {
    for (const auto& attribute : scope.attributes) {
      Label label = tables_.label(attribute);
      if (label.key == keys::kDefaultSampleType) {
        default_metric_.hear_of_name(label.value);
      } else if (label.key != keys::kSampleTypeOrder) {
        labels.push_back(std::move(label));
      }
    }
  }

  void read_table(const Columns& columns, const std::vector<Label>& of_scope) {
    const ProfileMessage& first = *columns.front().profile;
    default_metric_.hear_of(columns.front().metric, !first.samples.empty());
    cover_collection(first);

    std::vector<const Label*> outer;
    outer.reserve(of_scope.size() + first.attributes.size());
    for (const Label& label : of_scope) outer.push_back(&label);
    for (const Index index : first.attributes) outer.push_back(&tables_.label(index));
    LabelReader labels(tables_, profile_, std::move(outer));

    std::vector<Observation> observations = observe(first, labels);
    // The file has them by stack.
    if (profile_.needs().timeline) {
      std::ranges::stable_sort(observations, {}, [](const auto& seen) { return seen.sample.time; });
    }
    add_rows(columns, observations);
  }

  void cover_collection(const ProfileMessage& message) {
    const auto start = static_cast<uint64_t>(message.time);
    if (!is_valid(message.time) || message.duration > INT64_MAX - start) return;
    if (start + message.duration == 0) return;
    profile_.cover_time(static_cast<Nanoseconds>(start));
    profile_.cover_time(static_cast<Nanoseconds>(start + message.duration));
  }

  std::vector<Observation> observe(const ProfileMessage& profile, LabelReader& labels) {
    std::vector<Observation> observations;
    for (size_t i = 0; i < profile.samples.size(); ++i) {
      const SampleMessage& message = profile.samples[i];
      const size_t count = message.observations();
      const bool is_timed =
          message.times.size() == count && std::ranges::all_of(message.times, is_valid);
      if (count == 0) context_.diagnostics.report(kNoValues, tables_.place());
      if (!is_timed && !message.times.empty())
        context_.diagnostics.report(kWrongTimes, tables_.place());

      Sample sample = labels.labelled(message);
      sample.stack = stacks_.stack(message.stack);
      for (size_t position = 0; position < count; ++position) {
        if (is_timed) sample.time = static_cast<Nanoseconds>(message.times[position]);
        observations.push_back({sample, i, position});
      }
    }
    return observations;
  }

  void add_rows(const Columns& columns, const std::vector<Observation>& observations) {
    if (observations.empty()) return;
    std::vector<MetricId> metrics;
    for (const Column& column : columns) metrics.push_back(column.metric);
    const TableId table = profile_.table(metrics);
    std::vector<Weight> weights;
    for (const Observation& seen : observations) {
      weights.clear();
      for (const Column& column : columns) {
        const std::vector<int64_t>& values = column.profile->samples[seen.message].values;
        const Weight value(values.empty() ? 1 : values[seen.position]);
        if (const auto weight = column.scale == 1 ? value : value.times(column.scale))
          weights.push_back(*weight);
      }
      weights.size() == columns.size() ? profile_.add(table, seen.sample, weights)
                                       : context_.diagnostics.report(kHugeValue, tables_.place());
    }
  }

  const Tables& tables_;
  ReadContext& context_;
  ProfileBuilder& profile_;
  MetricReader& metrics_;
  DefaultMetric& default_metric_;
  StackReader stacks_;
};

void read(ReadContext& context) {
  MetricReader metrics(context.profile);
  DefaultMetric default_metric;
  for_each_message(context, [&](const ProfilesData& data, Place place) {
    const Tables tables(data.dictionary, place, context);
    MessageReader reader(tables, context, metrics, default_metric);
    for (const ResourceProfiles& resource : data.resources) reader.read(resource);
  });
  default_metric.apply(context.profile);
}

}  // namespace

const Reader kReader{recognise, read, Content::binary};

}  // namespace flamekit::otlp
