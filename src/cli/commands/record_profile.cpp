#include "cli/commands/record_profile.h"

#include "base/text.h"
#include "record/processes.h"
#include "sampling/raw_samples.h"

namespace flamekit::cli {

RecordedProfile record_profile(const Recorder& recorder, const RecordRequest& request,
                               const LoadOptions& options,
                               std::function<void(const RecordProgress&)> show_progress) {
  const Origin origin{subject_of(request), recorder.name};
  ProfileBuilder profile(options.reading_needs());
  Diagnostics diagnostics;
  RecordContext context{request, options.read, profile, diagnostics, std::move(show_progress)};
  const int exit_status = recorder.record(context);
  if (const auto wall = profile.profile().find_metric(sampling::kWallMetric);
      wall && request.off_cpu) {
    profile.set_default_metric(*wall);
  }
  return {
      complete_profile({std::move(profile).finish(), {origin}, std::move(diagnostics)}, options),
      exit_status};
}

std::string subject_of(const RecordRequest& request) {
  if (request.whole_machine) return "machine";
  if (!request.command.empty()) return std::string(base_name(request.command.front()));
  const pid_t pid = request.pids.front();
  const std::string name = replace_all(name_of_process(pid), "/", "_");
  return name.empty() ? std::to_string(pid) : name;
}

}  // namespace flamekit::cli
