#include "render/page/routines.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "names/tidy.h"

namespace flamekit {
namespace {

constexpr size_t kMostRoutines = 100;

constexpr Reason kNoInstructions{Severity::note, "no-instructions",
                                 "instructions are missing from the page", ""};

PageRoutine routine_for_page(const RoutineCosts& costs, SourceTexts& sources) {
  const Routine& routine = *costs.routine;
  PageRoutine listed{
      fmt::format("{} in {}", styled_name(routine.symbol, routine.module, NameStyle::full),
                  base_name(routine.module)),
      list_instructions(costs, {}, sources)};
  std::vector<size_t> row_of;
  for (size_t row = 0; row < listed.rows.size(); ++row)
    row_of.insert(row_of.end(), listed.rows[row].count, row);
  listed.frames.resize(listed.rows.size());
  for (const auto& [frame, instruction] : costs.frames)
    listed.frames[row_of[instruction]].push_back(frame);
  return listed;
}

}  // namespace

std::vector<PageRoutine> gather_routines(const Profile& profile, MetricId metric, MachineCode& code,
                                         const SourceOptions& sources, Diagnostics& diagnostics) {
  FrameMarks marks;
  for (const Frame& frame : profile.frames)
    marks.add(frame.address != 0 && frame.kind == FrameKind::user ? 1 : 0);
  std::vector<PageRoutine> routines;
  if (std::ranges::count(marks, 1) == 0) return routines;
  try {
    const InstructionCosts costs =
        instruction_costs(profile, WeighedStacks(profile, metric, WeighedStacks::Waits::leaves),
                          marks, code, kMostRoutines);
    SourceTexts texts(sources);
    for (const RoutineCosts& routine : costs.routines)
      routines.push_back(routine_for_page(routine, texts));
    for (const auto& [frame, absence] : costs.absences) {
      if (absence.is_for_want_of_binary)
        diagnostics.report(kNoInstructions, {}, absence.cause_and_cure);
    }
  } catch (const Error& error) {
    diagnostics.report(kNoInstructions, {}, error.what());
  }
  return routines;
}

void write_routines(JsonWriter& json, std::span<const PageRoutine> routines) {
  json.begin_array();
  for (const auto& [title, rows, frames] : routines) {
    json.begin_object().key("title").string(printable(title)).key("rows").begin_array();
    for (size_t row = 0; row < rows.size(); ++row) {
      json.begin_array().integer(static_cast<int64_t>(rows[row].kind)).string(rows[row].address);
      json.string(rows[row].arrows).string(printable(rows[row].whole_text())).begin_array();
      for (const FrameId frame : frames[row]) json.integer(index_of(frame));
      json.end_array().end_array();
    }
    json.end_array().end_object();
  }
  json.end_array();
}

}  // namespace flamekit
