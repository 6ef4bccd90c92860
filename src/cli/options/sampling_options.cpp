#include "cli/options/sampling_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace flamekit::cli {
namespace {

constexpr unsigned kLeastStackBytes = 256;
constexpr unsigned kMostStackBytes = 65528;

}  // namespace

void SamplingOptions::declare(CommandLine& command_line) {
  command_line_ = &command_line;
  declare_events(command_line);
  declare_heap(command_line);
  declare_stacks(command_line);
  std::vector<std::pair<std::string, const Recorder*>> choices;
  for (const Recorder& recorder : recorders()) choices.emplace_back(recorder.name, &recorder);
  command_line.choice<const Recorder*>("--using", "The profiler", choices, recorder_);
}

void SamplingOptions::declare_events(CommandLine& command_line) {
  command_line.number("-F,--frequency",
                      fmt::format("Samples a second (default: {})", request_.frequency), {1, 1e6},
                      [this](double hertz) { request_.frequency = static_cast<unsigned>(hertz); });
  command_line.option("-e,--event", "EVENT", "What to sample (default: cycles, else cpu-clock)",
                      [this](const std::string& list) {
                        for (const std::string_view name : split(list, ","))
                          request_.events.emplace_back(name);
                      });
  command_line.flag("--off-cpu", "Count the time that threads wait, too", request_.off_cpu);
}

void SamplingOptions::declare_heap(CommandLine& command_line) {
  using sampling::HeapMode;
  const bool is_exact = bare_heap_ == HeapMode::exact;
  command_line.flag("--heap",
                    is_exact ? "Judge memory, not time; --heap=sampled costs less"
                             : "Record memory, not time; --heap=exact for all of it",
                    is_exact ? Arguments{"exact", "sampled"} : Arguments{"sampled", "exact"},
                    [this](const std::string& word) {
                      request_.heap = word == "exact" ? HeapMode::exact : HeapMode::sampled;
                    });
}

void SamplingOptions::declare_stacks(CommandLine& command_line) {
  command_line.choice<StackMode>("--stacks", "How to find callers",
                                 {{"dwarf", StackMode::dwarf}, {"fp", StackMode::frame_pointers}},
                                 request_.stacks);
  command_line.number("--stack-bytes", "How much of a stack to copy (default: 16384)",
                      {kLeastStackBytes, kMostStackBytes}, [this](double bytes) {
                        request_.stack_bytes = static_cast<unsigned>(bytes);
                      });
  // In perf it means frame pointers, but whoever types it wants callers, by whatever means.
  command_line.flag("-g", "As in perf; callers are always recorded", [] {});
  command_line.option("--call-graph", "MODE", "As in perf: fp, dwarf, dwarf,BYTES or lbr",
                      [this](const std::string& text) { take_call_graph(text); });
  command_line.suggest({"fp", "dwarf", "lbr"});
}

void SamplingOptions::take_call_graph(const std::string& text) {
  std::string_view rest = text;
  const std::string_view mode = take_until(rest, ',');
  const std::optional<unsigned> size = parse_integer<unsigned>(rest);
  if ((mode != "fp" && mode != "dwarf" && mode != "lbr") || (!rest.empty() && !size)) {
    throw UsageError(
        fmt::format("--call-graph takes fp, dwarf, dwarf,BYTES or lbr, not '{}'", text));
  }
  request_.stacks = mode == "fp" ? StackMode::frame_pointers : StackMode::dwarf;
  wants_branch_records_ = mode == "lbr";
  // After `fp`, the number limits the depth, which is not needed here.
  if (mode == "dwarf" && size) {
    request_.stack_bytes = std::clamp(*size, kLeastStackBytes, kMostStackBytes);
  }
}

RecordRequest SamplingOptions::request(Console& console) const {
  for (const std::string_view option :
       {"--off-cpu", "--event", "--frequency", "--using", "--stacks", "--stack-bytes"}) {
    if (request_.heap != sampling::HeapMode::none && command_line_->has(option)) {
      throw UsageError(fmt::format(
          "{} is for recording time, and --heap records memory; leave one out", option));
    }
  }
  if (wants_branch_records_) {
    console.note("callers are found by unwinding, not from the CPU's branch records");
  }
  return request_;
}

}  // namespace flamekit::cli
