#include "formats/runtimes/ghc/cost_centres.h"

#include <fmt/format.h>

#include "base/text.h"
#include "model/heap_metrics.h"

namespace flamekit::ghc {

FrameId cost_centre_frame(ProfileBuilder& profile, std::string_view label, std::string_view module,
                          std::string_view source) {
  // The runtime's own MAIN, GC and IDLE are each in a module of that name.
  const std::string name =
      label == module ? std::string(label) : fmt::format("{}.{}", module, label);
  FrameInfo frame{.name = name};
  const size_t colon = source.find(':', 2);  // past a drive's letter
  if (colon != kNotFound && !source.starts_with('<')) {
    frame.file = source.substr(0, colon);
    source.remove_prefix(colon + 1);
    take_prefix(source, "(");
    frame.first_line =
        parse_integer<uint32_t>(source.substr(0, source.find_first_of(":,"))).value_or(0);
  }
  return profile.frame(frame);
}

void add_costs(ReadContext& context, std::span<const Costs> rows, Nanoseconds tick) {
  ProfileBuilder& profile = context.profile;
  const MetricId time = profile.metric("time", units::kNanoseconds);
  const MetricId samples = profile.metric(units::kSamples, units::kSamples);
  profile.set_period(time, Weight(tick));
  profile.set_sample_count(time, samples);
  profile.set_sample_count(samples, samples);
  const TableId table = profile.table({time, samples, heap_bytes(profile, heap_measure::kAllocated),
                                       profile.metric("entries", units::kCount)});
  for (const auto& [stack, ticks, bytes, entries] : rows) {
    if (ticks == 0 && bytes == 0 && entries == 0) continue;
    const std::optional<Weight> duration = Weight(ticks).times(tick);
    if (!duration) context.fail({}, "its ticks add up to an impossible time; record it again");
    const Weight weights[] = {*duration, Weight(ticks), Weight(bytes), Weight(entries)};
    profile.add(table, {stack}, weights);
  }
}

}  // namespace flamekit::ghc
