#include "cli/options/record_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "record/processes.h"

namespace flamekit::cli {
namespace {

// Options of `perf record` that have another spelling here, or no use.
constexpr std::pair<std::string_view, std::string_view> kPerfOptions[] = {
    {"-t --tid", "pass -p with the thread's process, and --thread with its id"},
    {"-c --count", "pass -F with the samples to take in a second"},
    {"--freq", "pass -F"},
    {"--all-cpus", "pass -a"},
    {"-C --cpu -u --uid -G --cgroup", "pass -p or -a, and pick with --process or --thread"},
    {"-D --delay", "to leave out the start, pass --time, as in --time 2s.."},
    {"--switch-output", "pass --every TIME, or send SIGUSR2 for a snapshot"},
    {"--switch-max-files", "pass --keep"},
    {"--all-user", "pass --no-kernel, or an event such as -e cpu-clock:u"},
    {"--all-kernel", "pass an event such as -e cpu-clock:k"},
    {"-z --compression-level", "end the output's name in .gz or .zst"},
    {"-m --mmap-pages -k --clockid -s --stat -T --timestamp -N -B", "flamekit does not need it"},
    {"-b --branch-any", "record with perf itself, and then run flamekit perf.data"},
};

// perf has no option for a duration, so its users write `perf record -p PID sleep 30`.
std::optional<std::chrono::milliseconds> time_slept_by(const Arguments& command) {
  if (command.size() != 2 || base_name(command.front()) != "sleep") return std::nullopt;
  return read_duration("sleep", command.back());
}

// `12,34` is two processes, but a name may hold a comma.
Arguments words_for_processes(const std::string& text) {
  if (!consists_of(text, [](char c) { return is_digit(c) || c == ','; })) return {text};
  const std::vector<std::string_view> pids = split(text, ",");
  return {pids.begin(), pids.end()};
}

}  // namespace

RecordOptions::RecordOptions(CommandLine& command_line) {
  command_line.section("Recording");
  declare_subject(command_line);
  declare_intervals(command_line);
  sampling_.declare(command_line);
  for (const auto& [names, advice] : kPerfOptions) {
    command_line.advise(names, fmt::format("it is perf's; {}", advice));
  }
}

void RecordOptions::declare_subject(CommandLine& command_line) {
  command_line.operands("COMMAND", "What to run", command_);
  command_line.option("-p,--pid", "PID|NAME", "A running process, with its threads and children",
                      [this](const std::string& text) {
                        std::ranges::move(words_for_processes(text),
                                          std::back_inserter(processes_));
                      });
  command_line.flag("-a,--all", "The whole machine", whole_machine_);
  command_line.duration("-d,--duration", "Stop after this long: 30, 500ms, 5m, 1h30m", duration_);
}

void RecordOptions::declare_intervals(CommandLine& command_line) {
  command_line.duration("--every", "Start a new file at this interval", every_);
  command_line.number("--keep", "Keep only the newest so many of those files", {1, 1e9},
                      [this](double files) { most_files_ = static_cast<size_t>(files); });
}

RecordRequest RecordOptions::request(const Arguments& words_after_dashes, Console& console) const {
  RecordRequest request = sampling_.request(console);
  request.command = command_;
  request.whole_machine = whole_machine_;
  request.duration = duration_;
  request.every = every_;
  std::ranges::copy(words_after_dashes, std::back_inserter(request.command));
  if (request.heap != sampling::HeapMode::none) {
    if (!processes_.empty() || request.whole_machine) {
      throw UsageError(
          "--heap has to start the program, to get its library into it; put the command after --");
    }
    if (!command_.empty() && (command_.front() == "exact" || command_.front() == "sampled"))
      throw UsageError(fmt::format("write --heap={}, with no space", command_.front()));
  }
  if (request.command.empty() && processes_.empty() && !request.whole_machine) {
    throw UsageError("nothing to record; put a command after --, or pass -p or -a");
  }
  if (most_files_ && !request.every) {
    throw UsageError("--keep counts the files of --every; pass that too, as in --every 60s");
  }
  if (!processes_.empty() && !request.duration) {
    request.duration = time_slept_by(request.command);
    if (request.duration) request.command.clear();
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

}  // namespace flamekit::cli
