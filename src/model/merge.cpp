#include "model/merge.h"

#include "model/stack_mapper.h"

namespace flamekit {

ProfileCopier::ProfileCopier(ProfileBuilder& target, const Profile& source, Frames frames)
    : target_(target), source_(source) {
  copy_properties();
  copy_metrics();
  if (frames == Frames::copied) {
    for (const FrameId id : ids_of(source.frames)) frames_.add(target.frame(describe(source, id)));
  }
  for (const TrackId id : ids_of(source.tracks)) tracks_.add(target.thread(describe(source, id)));
  for (const TagSet& set : source.tag_sets) {
    const TagInfo last{source.strings[set.name], source.strings[set.value], set.kind,
                       source.strings[set.unit]};
    tag_sets_.add(tag_sets_.empty() ? kNoTags : target.tag(tag_sets_[set.rest], last));
  }
}

void ProfileCopier::copy_properties() {
  if (source_.time_range) {
    target_.cover_time(source_.time_range->first);
    target_.cover_time(source_.time_range->last);
  }
  target_.set_default_root(std::max(source_.default_root, target_.profile().default_root));
  if (source_.spells_kinds) target_.spell_kinds();
  target_.note(source_.details);
}

void ProfileCopier::copy_metrics() {
  const bool is_first = target_.profile().metrics.empty();
  for (const Metric& metric : source_.metrics)
    metrics_.add(target_.metric(metric.name, metric.unit));
  if (is_first && !metrics_.empty()) target_.set_default_metric(metrics_[source_.default_metric]);

  for (const MetricId source_id : ids_of(source_.metrics)) {
    const Metric& metric = source_.metrics[source_id];
    const MetricId id = metrics_[source_id];
    if (!metric.event.empty()) target_.set_event(id, metric.event);
    if (!metric.period.is_zero()) target_.set_period(id, metric.period);
    if (metric.sample_count) target_.set_sample_count(id, metrics_[*metric.sample_count]);
    if (metric.baseline) target_.set_baseline(id, metrics_[*metric.baseline]);
  }
}

void ProfileCopier::copy_rows(const StackChooser& stack_of) {
  for (const SampleTable& samples : source_.tables) {
    std::vector<MetricId> columns;
    columns.reserve(samples.metrics.size());
    for (const MetricId metric : samples.metrics) columns.push_back(metrics_[metric]);
    const TableId table = target_.table(columns, samples.kind);

    std::vector<Weight> weights(columns.size());
    for (size_t row = 0; row < samples.size(); ++row) {
      const Sample sample{.stack = stack_of(samples, row),
                          .track = tracks_[samples.tracks[row]],
                          .time = samples.time_at(row),
                          .end = samples.end_at(row),
                          .tags = tag_sets_[samples.tags_at(row)]};
      if (sample.stack == kNo<StackId>) continue;
      for (size_t i = 0; i < weights.size(); ++i) weights[i] = samples.weights[i][row];
      target_.add(table, sample, weights);
    }
  }
}

void ProfileCopier::copy_counters() {
  IdVector<CounterId, CounterId> counters;
  for (const CounterId id : ids_of(source_.counters)) {
    CounterInfo info = describe(source_, id);
    info.track = tracks_[info.track];
    counters.add(target_.counter(info));
  }
  for (CounterReading reading : source_.readings) {
    reading.counter = counters[reading.counter];
    target_.add(reading);
  }
}

void ProfileCopier::copy_flows(const FlowStackChooser& stack_of) {
  if (!target_.needs().flows) return;
  for (const Flow& flow : source_.flows) {
    const FlowEnd source{tracks_[flow.source.track], stack_of(flow.source), flow.source.time};
    const FlowEnd target{tracks_[flow.target.track], stack_of(flow.target), flow.target.time};
    if (source.stack == kNo<StackId> || target.stack == kNo<StackId>) continue;
    target_.add_flow(source_.strings[flow.name], source, target);
  }
}

void merge_into(ProfileBuilder& target, const Profile& source) {
  ProfileCopier copier(target, source);
  StackMapper stacks(source.stacks);
  const auto step = [&](StackId parent, FrameId frame) {
    return target.stack(parent, copier.frame(frame));
  };
  copier.copy_rows(
      [&](const SampleTable& table, size_t row) { return stacks.map(table.stacks[row], step); });
  copier.copy_counters();
  copier.copy_flows([&](const FlowEnd& end) { return stacks.map(end.stack, step); });
}

Profile copy_profile(const Profile& source, Needs needs) {
  ProfileBuilder copy(needs);
  merge_into(copy, source);
  return std::move(copy).finish();
}

}  // namespace flamekit
