#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/record_profile.h"
#include "cli/options/output_options.h"
#include "cli/options/profile_options.h"
#include "record/processes.h"

namespace flamekit::cli {
namespace {

class RecordOptions {
 public:
  explicit RecordOptions(CommandLine& command_line) {
    command_line.section("Recording");
    command_line.operands("COMMAND", "What to run", request_.command);
    command_line.option("-p,--pid", "PID|NAME", "A running process, with its threads and children",
                        [this](const std::string& word) { processes_.push_back(word); });
    command_line.flag("-a,--all", "The whole machine", request_.whole_machine);
    command_line.number(
        "-d,--duration", "Stop after this many seconds", {0.001, 1e7}, [this](double seconds) {
          request_.duration = std::chrono::milliseconds(std::llround(seconds * 1000));
        });
    command_line.number(
        "-F,--frequency", "Samples a second (default: 999)", {1, 1e6},
        [this](double hertz) { request_.frequency = static_cast<unsigned>(hertz); });
    command_line.option("-e,--event", "EVENT", "What to sample (default: cycles, else cpu-clock)",
                        [this](const std::string& list) {
                          for (const std::string_view name : split(list, ","))
                            request_.events.emplace_back(name);
                        });
    command_line.flag("--off-cpu", "Count the time that threads wait, too", request_.off_cpu);
    command_line.choice<StackMode>("--stacks", "How to find callers",
                                   {{"dwarf", StackMode::dwarf}, {"fp", StackMode::frame_pointers}},
                                   request_.stacks);
    command_line.number(
        "--stack-bytes", "How much of a stack to copy (default: 16384)", {256, 65528},
        [this](double bytes) { request_.stack_bytes = static_cast<unsigned>(bytes); });
    std::vector<std::pair<std::string, const Recorder*>> choices;
    for (const Recorder& recorder : recorders()) choices.emplace_back(recorder.name, &recorder);
    command_line.choice<const Recorder*>("--using", "The profiler", choices, recorder_);
  }

  const Recorder& recorder() const { return *recorder_; }

  RecordRequest request(const Arguments& words_after_dashes) const {
    RecordRequest request = request_;
    std::ranges::copy(words_after_dashes, std::back_inserter(request.command));
    if (request.command.empty() && processes_.empty() && !request.whole_machine) {
      throw UsageError("nothing to record; put a command after --, or pass -p or -a");
    }
    if (!processes_.empty() && (!request.command.empty() || request.whole_machine)) {
      throw UsageError("-p goes with neither a command nor -a; to stop after a while, pass -d");
    }
    for (const std::string& word : processes_) {
      for (const pid_t pid : find_processes(word)) {
        if (std::ranges::count(request.pids, pid) == 0) request.pids.push_back(pid);
      }
    }
    return request;
  }

 private:
  RecordRequest request_;
  Arguments processes_;
  const Recorder* recorder_ = &recorders().front();
};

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

int run_record(CommandLine& command_line, const Arguments& arguments, Console& console) {
  const OutputOptions outputs(command_line);
  const RecordOptions recording(command_line);
  const ProfileOptions profile(command_line, console);
  const PictureOptions picture(command_line);
  const auto dashes = std::ranges::find(arguments, "--");
  if (!command_line.parse({arguments.begin(), dashes})) return kDone;
  const RecordRequest request =
      recording.request({dashes == arguments.end() ? dashes : dashes + 1, arguments.end()});

  // The extension keeps a dot in the program's name from being taken for one.
  Destination destination = outputs.open(
      subject_of(request) + ".recording",
      request.command.empty() ? Arguments() : Arguments{request.command.front()}, profile.view(),
      picture, request.command.empty() ? StandardOutput::ours : StandardOutput::taken);
  RecordedProfile recorded =
      record_profile(recording.recorder(), request, profile.for_loading(destination.needs()),
                     [&](const RecordProgress& progress) {
                       console.show_progress([&] { return describe_progress(progress); });
                     });
  console.clear_progress();
  destination.write(std::move(recorded.loaded), console);
  if (destination.was_named_for_user) console.note("wrote " + destination.path);
  return recorded.exit_status;
}

}  // namespace

const Command kRecordCommand{
    .name = "record",
    .summary = "Profiles a program, and writes the result in any format.",
    .examples = R"(
  flamekit record -- ./server --port 80     until it ends, or until Ctrl-C
  flamekit record -p nginx -d 30            a running program, for 30 seconds
  flamekit record --off-cpu -- make         the time that it waits, too)",
    .usage = "[-p PID|NAME] [-d SECONDS] [OPTIONS] [-- COMMAND...]",
    .featured = "--output --pid --all --duration --frequency --event --off-cpu --stacks --using",
    .body = run_record};

}  // namespace flamekit::cli
