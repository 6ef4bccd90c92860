#include "cli/recording/recording_writer.h"

#include "cli/options/fleet_options.h"
#include "cli/recording/closing_lines.h"
#include "pipeline/filtering.h"
#include "record/keeping/spare_files.h"

namespace flamekit::cli {
namespace {

class NowhereSink final : public Sink {
 public:
  void write(std::string_view /*bytes*/) override {}
  void begin_file(std::string_view /*name*/) override {}
  void finish() override {}
};

Profile one_sample_of(const std::vector<Metric>& metrics, Needs needs) {
  ProfileBuilder example(needs);
  std::vector<MetricId> ids;
  for (const Metric& metric : metrics) {
    example.set_event(ids.emplace_back(example.metric(metric.name, metric.unit)), metric.event);
    if (metric.sample_count) example.set_sample_count(ids.back(), *metric.sample_count);
  }
  if (ids.empty()) ids.push_back(example.metric(units::kSamples, units::kSamples));
  const Sample sample{example.stack(kEmptyStack, example.frame({.name = "main"})),
                      example.thread({"main", "main", 1, 1}), 0};
  example.add(example.table(ids), sample, std::vector(ids.size(), Weight(1)));
  return std::move(example).finish();
}

}  // namespace

LoadOptions RecordingWriter::options_for(const Destination& destination) const {
  LoadOptions options = options_;
  options.needs = destination.needs();
  return options;
}

void RecordingWriter::rehearse(const std::vector<Metric>& metrics,
                               const Destination& destination) const {
  LoadOptions loading = options_for(destination);
  WriteOptions writing = destination.options;
  loading.strict = false;
  if (metrics.empty()) loading.metric = writing.view.metric = "";
  Output nowhere(std::make_unique<NowhereSink>());
  write_profile(
      complete_profile({one_sample_of(metrics, loading.reading_needs()), {origin_}}, loading),
      destination.format, writing, nowhere);
}

LoadedProfile RecordingWriter::load(const RecordedSamples& recording, const LoadOptions& options,
                                    const OutputFormat& format) const {
  const bool streams = format.write_streamed != nullptr && !options.filters.select.goes_by_time();
  RecordedProfile recorded =
      recording(options.reading_needs(), streams ? RowPlace::may_stay_stored : RowPlace::in_memory);
  return complete_profile({.profile = std::move(recorded.profile),
                           .origins = {origin_},
                           .diagnostics = std::move(recorded.diagnostics),
                           .stored_rows = std::move(recorded.stored_rows)},
                          options);
}

WrittenRecording RecordingWriter::write(const RecordedSamples& recording,
                                        Destination destination) const {
  FleetOptions& fleet = destination.options.fleet;
  fleet.end = date_now();
  if (has_monotonic_times_) {
    const std::chrono::nanoseconds uptime = std::chrono::steady_clock::now().time_since_epoch();
    fleet.clock_start = *fleet.end - uptime.count();
  }
  LoadedProfile loaded = load(recording, options_for(destination), destination.format);
  WrittenRecording written{
      .summary = closing_report(loaded, destination.options.view, options_.filters),
      .has_kept_nothing = loaded.diagnostics.has(kNothingKept)};
  written.diagnostics =
      write_profile(std::move(loaded), destination.format, destination.options, destination.output);
  destination.output.finish();
  return written;
}

std::string RecordingWriter::save_whole(const RecordedSamples& recording,
                                        const std::string& stem) const {
  const OutputFormat& format = output_format_named("flame");
  LoadOptions whole;
  whole.read = options_.read;
  whole.needs = needs_of(format, {});
  whole.explains = true;
  return write_spare_file(stem, SpareFile::whole, [&](const std::string& path) {
    Output output = Output::open(path);
    write_profile(load(recording, whole, format), format, {}, output);
    output.finish();
  });
}

}  // namespace flamekit::cli
