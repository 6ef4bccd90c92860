#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/exploring/exploring.h"
#include "cli/exploring/watching.h"
#include "cli/options/output_options.h"
#include "cli/options/profile_options.h"
#include "cli/options/push_options.h"
#include "cli/options/record_options.h"
#include "cli/recording/output_keeper.h"
#include "record/processes.h"

namespace flamekit::cli {
namespace {

// A name for what is recorded, fit for a file.
std::string subject_of(const RecordRequest& request) {
  if (request.whole_machine) return "machine";
  if (!request.command.empty()) return std::string(base_name(request.command.front()));
  const pid_t pid = request.pids.front();
  const std::string name = replace_all(name_of_process(pid), "/", "_");
  return name.empty() ? std::to_string(pid) : name;
}

std::string describe_progress(const RecordProgress& progress) {
  const auto counted = [](uint64_t count) {
    return group_digits(Weight(static_cast<int64_t>(count)));
  };
  std::string line =
      fmt::format("Recording: {:.1f} s", static_cast<double>(progress.elapsed.count()) / 1000);
  if (progress.samples) {
    line +=
        fmt::format(", {} samples, {} lost", counted(*progress.samples), counted(progress.lost));
  }
  return line + "; Ctrl-C stops";
}

Destination open_file(const OutputOptions& outputs, const RecordRequest& request,
                      const Origin& origin, const ViewOptions& view,
                      const PictureOptions& picture) {
  // A series of files cannot go to standard output either.
  const bool is_output_taken = !request.command.empty() || request.every;
  // The extension keeps a dot in the program's name from being taken for one.
  return outputs.open(origin.name + ".recording",
                      request.command.empty() ? Arguments() : Arguments{request.command.front()},
                      view, picture,
                      is_output_taken ? StandardOutput::taken : StandardOutput::ours);
}

// No path unless there is one file, in a format that is also read.
SavedFile file_to_read_again(const std::optional<Destination>& file, const RecordRequest& request) {
  if (!file || request.every || is_stream(file->path) ||
      std::ranges::count(input_formats(), file->format.name, &InputFormat::name) == 0) {
    return {};
  }
  return {file->path, file->format.writer.carries.has(Detail::times)};
}

int run_record(CommandLine& command_line, const Arguments& arguments, Console& console) {
  const OutputOptions outputs(command_line);
  PushOptions push(command_line);
  push.declare_spool(command_line);
  const RecordOptions recording(command_line);
  bool is_live = false;
  command_line.flag("--live", "Explore it in the terminal while it is recorded", is_live);
  const ProfileOptions profile(command_line, console);
  const PictureOptions picture(command_line);
  const auto dashes = std::ranges::find(arguments, "--");
  if (!command_line.parse({arguments.begin(), dashes})) return kDone;
  const RecordRequest request = recording.request(
      {dashes == arguments.end() ? dashes : dashes + 1, arguments.end()}, console);

  const Origin origin{subject_of(request), recording.recorder().name};
  const LoadOptions loading = profile.for_loading({});

  std::optional<GlimpseSender> watcher;
  if (is_live) {
    auto side = go_live(recording.recorder(),
                        {origin.name, loading, exploration_for(profile.view(), outputs.sources()),
                         request.heap != sampling::HeapMode::none},
                        console);
    if (const int* status = std::get_if<int>(&side)) return *status;
    watcher.emplace(std::get<GlimpseSender>(std::move(side)));
  }

  // A command writes to our terminal, and its lines would run into one that we keep redrawing.
  const bool shows_progress = request.command.empty() && !is_live;
  if (shows_progress) console.share_progress_with_copies();

  std::optional<Pushing> pushing = push.settle({}, profile.view(), console);
  std::optional<Destination> file;
  if (!pushing || outputs.names_output()) {
    file.emplace(open_file(outputs, request, origin, profile.view(), picture));
  } else if (recording.most_files()) {
    throw UsageError("--keep counts files, and --push writes none; pass -o too, or --spool-size");
  }
  std::optional<Pusher> pusher;
  if (pushing) {
    pusher.emplace(*std::move(pushing),
                   request.every ? Pusher::Source::intervals : Pusher::Source::recording, console);
  }
  const SavedFile saved = file_to_read_again(file, request);
  OutputKeeper keeper(std::move(file), pusher ? &*pusher : nullptr,
                      {origin, loading, recording.recorder().is_sampler()},
                      {request.every.has_value(), recording.most_files()}, console);

  ProfileBuilder recorded(Needs::everything());
  Diagnostics diagnostics;
  const auto show_progress = [&](const RecordProgress& progress) {
    if (watcher) watcher->send_progress(progress);
    if (shows_progress) console.show_progress([&] { return describe_progress(progress); });
  };
  RecordContext context{request,
                        loading.read,
                        recorded,
                        diagnostics,
                        keeper,
                        show_progress,
                        watcher ? &*watcher : nullptr};
  try {
    const int status = recording.recorder().record(context);
    if (watcher) watcher->send_saved_file(saved);
    const bool has_pushed_all = !pusher || pusher->finish();
    return status == kDone && (keeper.has_failed_interval() || !has_pushed_all) ? kFailed : status;
  } catch (...) {
    keeper.point_to_journal();
    throw;
  }
}

}  // namespace

const Command kRecordCommand{.name = "record",
                             .summary = "Profiles a program, and writes the result in any format.",
                             .examples = R"(
  flamekit record -- ./server --port 80     until it ends, or until Ctrl-C
  flamekit record -p nginx -d 5m            a running program, for five minutes
  flamekit record --heap -- ./app           what allocates, and what leaks)",
                             .usage = "[-p PID|NAME] [-d TIME] [OPTIONS] [-- COMMAND...]",
                             .featured =
                                 "--output --pid --all --duration --frequency --event --off-cpu "
                                 "--heap --live --every --push --using",
                             .body = run_record};

}  // namespace flamekit::cli
