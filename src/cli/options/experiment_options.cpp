#include "cli/options/experiment_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "io/process.h"
#include "io/shell_words.h"
#include "model/heap_metrics.h"
#include "model/waits.h"

namespace flamekit::cli {
namespace {

// In a short run, a few percent of a function are only a few samples. Past this rate, sampling
// disturbs the total more than it sharpens the parts.
constexpr unsigned kComparingFrequency = 1999;

constexpr std::pair<std::string_view, std::string_view> kHyperfineOptions[] = {
    {"-m --min-runs -M --max-runs",
     "compare goes on until the answer is clear; pass --runs or --max-time"},
    {"-s --setup -c --cleanup", "run that command before or after flamekit"},
    {"--conclude", "pass --prepare"},
    {"-i --ignore-failure",
     "a failure would pass for a speed-up; to allow one, end the command in || true"},
    {"-P --parameter-scan -L --parameter-list", "compare takes two commands; loop in the shell"},
    {"--export-json --export-csv --export-markdown",
     "pass -o with a name that ends in .json, .csv or .md"},
    {"--command-name", "pass --title"},
    {"--input", "redirect in the command, as in './old < input'"},
};

Arguments split_into_words(const std::string& line) {
  const std::optional<Arguments> words = words_of_command(line);
  if (!words) throw UsageError(fmt::format("a quote is not closed in: {}", line));
  if (words->empty()) throw UsageError("a command is empty");
  return *words;
}

// A program and its arguments, for which a shell would do nothing but add its own time.
bool is_plain(const std::string& command) {
  const Pattern words_and_quotes(R"(^ *[\w./+-]+( ([\w ./+,:@%=-]|'[^']*'|"[^"$`\\]*")*)?$)");
  std::string_view arguments = command;
  const std::string_view program = take_word(arguments);
  return words_and_quotes.found_in(command) && (contains(program, "/") || find_program(program));
}

Arguments words_to_run(const std::string& command, const std::string& shell) {
  if (trim(command).empty()) throw UsageError("a command is empty");
  if (shell == "none") return split_into_words(command);
  Arguments words = split_into_words(shell == "default" ? "sh" : shell);
  words.insert(words.end(), {"-c", command});
  return words;
}

// Samples of time are scaled to the kernel's count. Any other event is compared as it is sampled.
std::string metric_to_judge(const std::string& asked, const RecordRequest& request) {
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, asked) > 0;
  };
  if (request.heap != sampling::HeapMode::none)
    return asked.empty() ? std::string(heap_measure::kPeak) : asked;
  if (is_among({"wall", kWallTimeMetric}) || (asked.empty() && request.off_cpu))
    return std::string(kWallTimeMetric);
  if (is_among({"", "cpu", "cpu-clock", kCpuTimeMetric}) && request.events.empty())
    return std::string(kCpuTimeMetric);
  return asked;
}

}  // namespace

ExperimentOptions::ExperimentOptions(CommandLine& command_line)
    : sampling_(kComparingFrequency, sampling::HeapMode::exact) {
  command_line.section("Experimenting");
  declare_running(command_line);
  declare_judging(command_line);
  command_line.section("Recording");
  sampling_.declare(command_line);
  for (const auto& [names, advice] : kHyperfineOptions) {
    command_line.advise(names, fmt::format("it is hyperfine's; {}", advice));
  }
}

void ExperimentOptions::declare_running(CommandLine& command_line) {
  const auto count = [&](const std::string& names, const std::string& help, double least,
                         auto& target) {
    command_line.number(names, help, {least, 1e6},
                        [&target](double number) { target = static_cast<size_t>(number); });
  };
  command_line.operands("COMMAND", "The command before, and the one after", commands_);
  command_line.flag("--together", "Run each pair at once on the same cores, to cancel noise",
                    plan_.is_together);
  count("--cores", "How many they share (default: as many as they keep busy)", 1, plan_.cores);
  command_line.duration("--max-time", "Stop if it is not clear by then (default: 1m)",
                        plan_.most_time);
  count("-r,--runs", "Run each command exactly so many times", 1, plan_.pairs);
  count("-w,--warmup", "Runs of each that are not counted (default: 1)", 0, plan_.warm_ups);
  command_line.option("-p,--prepare", "COMMAND", "Run this before each run; twice for one a side",
                      [this](const std::string& command) { preparations_.push_back(command); });
  command_line.option("-S,--shell", "SHELL", "What runs the commands, or none (default: sh)",
                      shell_);
  command_line.flag("-N", "As --shell none", [this] { shell_ = "none"; });
  command_line.flag("--show-output", "Pass what the commands print to standard error",
                    shows_output_);
}

void ExperimentOptions::declare_judging(CommandLine& command_line) {
  command_line.percentage("--fail-above", "Exit 3 if the cost has grown by more", most_growth_);
  command_line.percentage("--same-within", "A smaller change is the same (default: 1%)",
                          same_within_);
}

// What fails the gate must not be called the same.
Tolerance ExperimentOptions::tolerance() const {
  Tolerance tolerance;
  if (same_within_ != HUGE_VAL) tolerance.same_within = same_within_;
  if (most_growth_ == HUGE_VAL) return tolerance;
  return {std::min(tolerance.same_within, most_growth_), most_growth_};
}

Plan ExperimentOptions::plan(LoadOptions loading, Console& console) const {
  if (commands_.size() != 2) {
    throw UsageError(
        "compare takes two commands, each in quotes, as in: flamekit compare './old input' './new "
        "input'");
  }
  if (preparations_.size() > 2)
    throw UsageError("--prepare is given once for both commands, or once for each");
  if (plan_.cores && !plan_.is_together)
    throw UsageError("--cores is for --together; pass that too");

  RecordRequest request = sampling_.request(console);
  loading.metric = metric_to_judge(loading.metric, request);
  if (loading.metric == kWallTimeMetric && plan_.is_together) {
    throw UsageError(
        "with --together each command waits for the other, so wall time cannot be judged; leave it "
        "out");
  }
  if (sampling_.recorder().is_sampler()) {
    if (loading.metric == kWallTimeMetric || loading.metric == kOffCpuMetric)
      request.off_cpu = true;
    if (loading.metric == kCpuTimeMetric) {
      // The period of `cycles` takes a while to settle, which would skew a short run.
      request.events = {"cpu-clock"};
      request.off_cpu = false;
    }
  }

  const bool skips_shell = shell_ == "default" && std::ranges::all_of(commands_, is_plain);
  Plan plan = plan_;
  plan.tolerance = tolerance();
  for (const size_t index : {0U, 1U}) {
    Side& side = plan.sides[index];
    side.command = commands_[index];
    side.contender = {.request = request,
                      .recorder = &sampling_.recorder(),
                      .options = loading.read,
                      .needs = loading.reading_needs(),
                      .shows_output = shows_output_};
    side.contender.request.command = words_to_run(side.command, skips_shell ? "none" : shell_);
    if (preparations_.empty()) continue;
    side.preparation = index == 0 ? preparations_.front() : preparations_.back();
    side.contender.preparation = words_to_run(side.preparation, shell_);
  }
  plan.loading = std::move(loading);
  return plan;
}

}  // namespace flamekit::cli
