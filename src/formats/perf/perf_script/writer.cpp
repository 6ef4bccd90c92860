#include "formats/perf/perf_script/writer.h"

#include <fmt/format.h>

#include "base/module_kind.h"
#include "base/symbol_text.h"
#include "base/text.h"
#include "formats/perf/perf_script/frame_text.h"
#include "formats/perf/perf_script/heading.h"
#include "formats/shared/frames/one_line.h"
#include "io/input.h"
#include "sampling/event_metrics.h"

namespace flamekit::perf_script {
namespace {

constexpr Reason kShiftedTimes{Severity::note, "shifted-times",
                               "times count from the first sample, as perf has none below zero",
                               ""};

constexpr Nanoseconds kSecond = 1'000'000'000;
constexpr Nanoseconds kSyntheticInterval = 1'000'000;

// An empty file would be no profile, so one without samples has the start of perf's header.
constexpr std::string_view kEmptyRecording = "# ========\n# captured on    : unknown\n# ========\n";

std::string replace_any(std::string_view text, std::string_view bytes, char replacement) {
  std::string replaced(text);
  std::ranges::replace_if(
      replaced, [&](char c) { return bytes.find(c) != kNotFound; }, replacement);
  return replaced;
}

// The format cannot quote, nor leave a name out.
std::string as_field(std::string_view text) {
  const std::string line = on_one_line(text);
  return line.empty() ? std::string(kUnknownName) : line;
}

// One word, from which a reader can tell the unit.
std::string event_for(const Metric& metric) {
  if (metric.name == "cpu" && metric.unit == units::kNanoseconds) return "cpu-clock";
  std::string event = replace_any(as_field(metric.name), " ", '_');
  const bool has_known_unit = metric.unit == units::kNanoseconds || metric.unit == units::kBytes;
  if (has_known_unit && sampling::unit_of_periods(event) != metric.unit) event += "." + metric.unit;
  return event;
}

// `comm pid/tid `. Readers need a name and an id.
std::string task_text(const ThreadInfo& thread) {
  const int64_t pid = thread.pid;
  const int64_t tid = thread.tid != kUnknownTaskId ? thread.tid : pid != kUnknownTaskId ? pid : 0;
  const std::string ids =
      pid == kUnknownTaskId ? fmt::format(" {:5} ", tid) : fmt::format(" {:5}/{:<5} ", pid, tid);
  const std::string command = as_field(thread.name.empty() ? thread.process_name : thread.name);
  const bool is_misread =
      command.starts_with('#') || parse_heading(command + ids + "1.0: ", true).command != command;
  // At the file's start, it must not pass for the mark of a compression or an encoding.
  return (starts_like_wrapping(command) ? " " : "") +
         (is_misread ? replace_any(command, "#: ", '_') : command) + ids;
}

// A frame's kind shows only in its module.
std::string module_text(const FrameInfo& frame) {
  if (!frame.module.empty()) return as_field(frame.module);
  if (frame.inlined) return "inlined";
  return std::string(frame.kind == FrameKind::kernel ? "[kernel.kallsyms]" : kUnknownName);
}

bool shows_kind(const FrameInfo& frame, std::string_view module) {
  if (frame.inlined != (module == "inlined")) return false;
  if (frame.kind == FrameKind::kernel) return is_kernel_module(module);
  if (frame.kind == FrameKind::jit) return is_jit_module(module);
  return frame.kind != FrameKind::waker;
}

class ScriptWriter {
 public:
  explicit ScriptWriter(WriteContext& context)
      : context_(context),
        profile_(context.profile),
        event_(event_for(profile_.metrics[context.metric])),
        frame_lines_(profile_.frames.size()) {
    for (const TrackId id : ids_of(profile_.tracks)) tasks_.add(task_text(describe(profile_, id)));
  }

  void write() {
    std::vector<Row> rows = weighed_rows();
    if (rows.empty()) return context_.output.write(kEmptyRecording);
    is_timed(profile_, context_.metric) ? sort_by_time(rows) : make_up_times(rows);
    for (const Row& row : rows) write_sample(row);
  }

 private:
  struct Row {
    Int128 time;
    int64_t period;
    StackId stack;
    TrackId track;
  };

  // A period is a whole number above zero: stackcollapse-perf.pl takes zero for one.
  std::vector<Row> weighed_rows() {
    std::vector<Row> rows;
    for (const SampleTable& table : profile_.tables) {
      const LargeVector<Weight>* const weights = table.column(context_.metric);
      for (size_t row = 0; weights != nullptr && row < table.size(); ++row) {
        const int64_t period = as_integer((*weights)[row]);
        if (period < 0) context_.lost.add(Detail::negative_weights);
        if (period <= 0) continue;
        rows.push_back({table.time_at(row), period, table.stacks[row], table.tracks[row]});
      }
    }
    return rows;
  }

  void sort_by_time(std::vector<Row>& rows) {
    std::ranges::stable_sort(rows, {}, &Row::time);
    const Int128 first = rows.front().time;
    if (first >= 0) return;
    context_.diagnostics.report(kShiftedTimes);
    for (Row& row : rows) row.time -= first;
  }

  void make_up_times(std::vector<Row>& rows) {
    context_.diagnostics.report(kSyntheticTimes, {},
                                "each stack is one sample, 1 ms after the last");
    context_.lost.add(Detail::times);
    for (size_t i = 0; i < rows.size(); ++i) rows[i].time = Int128{kSyntheticInterval} * i;
  }

  void write_sample(const Row& row) {
    Output& output = context_.output;
    output.write(fmt::format("{}{:5}.{:09}: {:10} {}: \n", tasks_[row.track],
                             static_cast<int64_t>(row.time / kSecond),
                             static_cast<int64_t>(row.time % kSecond), row.period, event_));
    for (StackId stack = row.stack; stack != kEmptyStack; stack = profile_.stacks.parent(stack)) {
      const FrameId frame = profile_.stacks.frame(stack);
      if (frame_lines_[frame].empty()) frame_lines_[frame] = frame_line(describe(profile_, frame));
      output.write(frame_lines_[frame]);
    }
    output.write("\n");
  }

  std::string frame_line(const FrameInfo& frame) {
    const std::string name = as_field(frame.name);
    const auto line_with = [&](std::string_view module) {
      return fmt::format("\t{:16x} {} ({})\n", frame.address, name, module);
    };
    const std::string module = module_text(frame);
    if (!shows_kind(frame, module)) context_.lost.add(Detail::frame_kinds);
    const std::string line = line_with(module);
    return parse_frame(line).symbol == name ? line : line_with(replace_any(module, "()", '_'));
  }

  WriteContext& context_;
  const Profile& profile_;
  std::string event_;
  IdVector<TrackId, std::string> tasks_;
  IdVector<FrameId, std::string> frame_lines_;  // empty until needed
};

void write(WriteContext& context) { ScriptWriter(context).write(); }

}  // namespace

const Writer kWriter{.carries = {Detail::times, Detail::threads, Detail::modules, Detail::addresses,
                                 Detail::frame_kinds},
                     .carries_empty_stacks = true,
                     .write = write};

}  // namespace flamekit::perf_script
