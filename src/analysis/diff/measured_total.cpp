#include "analysis/diff/measured_total.h"

#include "analysis/weighed_stacks.h"
#include "model/builder.h"

namespace flamekit {
namespace {

Profile never_sampled(std::string_view metric, Nanoseconds total) {
  ProfileBuilder builder;
  const MetricId time = builder.metric(metric, units::kNanoseconds);
  builder.set_sample_count(time, builder.metric(units::kSamples, units::kSamples));
  const StackId stack = builder.stack(kEmptyStack, builder.frame({.name = kNotSampledName}));
  builder.add(builder.table({time}), {stack}, Weight(total));
  return std::move(builder).finish();
}

}  // namespace

Profile with_measured_total(Profile profile, std::string_view metric, Nanoseconds total) {
  const MetricId source = profile.default_metric;
  const double sampled = profile.total(source).to_double();
  if (sampled <= 0) return never_sampled(metric, total);
  const MetricId measured = profile.metrics.add({.name = std::string(metric),
                                                 .unit = std::string(units::kNanoseconds),
                                                 .sample_count = sample_count_of(profile, source)});
  profile.default_metric = measured;

  // Rounding the running sum, and not each weight, keeps the total exact.
  Weight sum;
  Weight given;
  for (SampleTable& table : profile.tables) {
    const LargeVector<Weight>* weights = table.column(source);
    if (weights == nullptr) continue;
    LargeVector<Weight> shares;
    for (const Weight weight : *weights) {
      sum += weight;
      const Weight due =
          Weight::from_double(sum.to_double() / sampled * static_cast<double>(total)).rounded();
      shares.push_back(due - std::exchange(given, due));
    }
    table.metrics.push_back(measured);
    table.weights.push_back(std::move(shares));
  }
  return profile;
}

}  // namespace flamekit
