#include <fmt/format.h>

#include "base/error.h"
#include "formats/apple/sample/reader.h"
#include "formats/apple/xctrace/bundle.h"
#include "formats/apple/xctrace/reader.h"
#include "formats/probes/bpftrace/reader.h"
#include "formats/probes/dtrace/reader.h"
#include "io/process.h"
#include "record/driver.h"

namespace flamekit {
namespace {

using Command = std::vector<std::string>;

Command with_arguments(std::optional<Command> program, const Command& arguments) {
  if (program) program->insert(program->end(), arguments.begin(), arguments.end());
  return program.value_or(Command());
}

Command command_of(std::string_view name, const Command& arguments) {
  const std::optional<std::string> path = find_program(name);
  return with_arguments(path ? std::optional(Command{*path}) : std::nullopt, arguments);
}

Input open_standard_output(const DriverJob& job) { return Input::open(job.standard_output); }

// A map's stacks would be named only at the end, when the process may be gone. So each sample is
// printed at once, laid out as a map's entry. The empty lines show that the probes are attached.
Command bpftrace_command(const DriverJob& job) {
  std::string program = fmt::format(
      R"(profile:hz:{} {} {{ printf("@samples[%s, %s, %s, %d, %d]: 1\n", )"
      R"(kstack(perf), ustack(perf), comm, pid, tid); }} interval:ms:50 {{ printf("\n"); }})",
      job.request.frequency, job.pid ? fmt::format("/pid == {}/", *job.pid) : "/pid != 0/");
  if (job.time_limit)
    program += fmt::format(" interval:ms:{} {{ exit(); }}", job.time_limit->count());
  return command_of("bpftrace", {"-q", "-B", "line", "-e", program});
}

Command dtrace_command(const DriverJob& job) {
  std::string program = fmt::format(
      R"(BEGIN {{ printf("\n"); }} profile-{} {} {{ @[{}stack(), ustack()] = count(); }})",
      job.request.frequency, job.pid ? "/pid == $target/" : "/pid != 0/",
      job.pid ? "" : "execname, ");
  if (job.time_limit) program += fmt::format(" tick-{}ms {{ exit(0); }}", job.time_limit->count());
  Command arguments{"-q", "-x", "stackframes=100", "-x", "ustackframes=256", "-n", program};
  if (job.pid) arguments.insert(arguments.end(), {"-p", std::to_string(*job.pid)});
  return command_of("dtrace", arguments);
}

// It takes whole seconds, and whole milliseconds between samples.
Command sample_command(const DriverJob& job) {
  if (!job.pid) throw UsageError("sample records one process; for -a, pass --using xctrace");
  const auto seconds =
      std::chrono::ceil<std::chrono::seconds>(job.time_limit.value_or(std::chrono::days(1)));
  const unsigned interval =
      std::max(1U, (1000 + job.request.frequency / 2) / job.request.frequency);
  return command_of("sample",
                    {std::to_string(*job.pid), std::to_string(seconds.count()),
                     std::to_string(interval), "-mayDie", "-file", job.folder / "sample.txt"});
}

Input open_sample_file(const DriverJob& job) { return Input::open(job.folder / "sample.txt"); }

// The template fixes the frequency, at 1,000 Hz.
Command xctrace_command(const DriverJob& job) {
  Command arguments{"record", "--template", "Time Profiler", "--output", job.folder / "run.trace"};
  if (job.time_limit) {
    arguments.insert(arguments.end(),
                     {"--time-limit", fmt::format("{}ms", job.time_limit->count())});
  }
  arguments.emplace_back(job.pid ? "--attach" : "--all-processes");
  if (job.pid) arguments.push_back(std::to_string(*job.pid));
  return with_arguments(xctrace::find_xctrace(), arguments);
}

Input open_trace_bundle(const DriverJob& job) {
  const std::filesystem::path bundle = job.folder / "run.trace";
  std::optional<Input> input = exists(bundle) ? xctrace::open_bundle(bundle) : std::nullopt;
  if (!input) throw Error("xctrace wrote no recording; check that Instruments can record");
  return *std::move(input);
}

constexpr Driver kBpftrace{"bpftrace", "install it, and run as root", bpftrace_command, "\n",
                           false,      open_standard_output,          bpftrace::kReader};
constexpr Driver kDtrace{
    "dtrace",       "run as root; on macOS, it also needs: csrutil enable --without dtrace",
    dtrace_command, "\n",
    true,           open_standard_output,
    dtrace::kReader};
constexpr Driver kSample{
    "sample",       "it comes with macOS, and needs root for another user's process",
    sample_command, "Sampling ",
    true,           open_sample_file,
    sample::kReader};
constexpr Driver kXctrace{"xctrace",
                          "install Xcode, or pass --using sample",
                          xctrace_command,
                          "Ctrl-C",
                          true,
                          open_trace_bundle,
                          xctrace::kReader};

template <const Driver& TheDriver>
constexpr Recorder driven() {
  return {TheDriver.name, [](RecordContext& context) { return record_with(TheDriver, context); }};
}

}  // namespace

std::span<const Recorder> recorders() {
  static const std::vector<Recorder> table = [] {
    std::vector<Recorder> all = samplers();
    all.insert(all.end(),
               {driven<kXctrace>(), driven<kSample>(), driven<kDtrace>(), driven<kBpftrace>()});
    return all;
  }();
  return table;
}

}  // namespace flamekit
