// Which events are weighed, and in which metrics.
#pragma once

#include "formats/runtimes/jfr/settings.h"
#include "model/builder.h"

namespace flamekit::jfr {

struct EventKind {
  enum class Measure : uint8_t { cpu_sample, wall_sample, count, bytes, duration };

  std::string_view type;
  Measure measure;
  std::string_view metric;
  std::string_view weight_field;
  std::string_view class_field;  // what was allocated or waited for, which becomes the leaf
};

// Null for an event that is not weighed.
const EventKind* find_event_kind(std::string_view type);

class Metrics {
 public:
  Metrics(ProfileBuilder& profile, const Settings& settings)
      : profile_(profile), settings_(settings) {}

  // Throws Damage.
  void add(const Chunk& chunk, const EventKind& kind, const Value& event, const Sample& sample);

  // The most telling of the metrics that the recording has.
  void choose_default();

 private:
  void add_wall_samples(const Value& event, Sample sample, int64_t count);
  void add_samples(std::string_view counted, std::string_view timed, Weight interval,
                   const Sample& sample, int64_t count);
  void add_amount(std::string_view metric, std::string_view unit, const Sample& sample,
                  int64_t amount);

  ProfileBuilder& profile_;
  const Settings& settings_;
  HashMap<std::tuple<std::string_view, std::string_view>, TableId> tables_;  // by their metrics
};

}  // namespace flamekit::jfr
