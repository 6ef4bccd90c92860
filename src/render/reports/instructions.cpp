#include "render/reports/instructions.h"

#include <fmt/format.h>

#include "analysis/filters/near_misses.h"
#include "base/error.h"
#include "base/text.h"
#include "names/shorten.h"
#include "names/tidy.h"
#include "render/listing/instructions.h"
#include "render/reports/top_table.h"

namespace flamekit {
namespace {

constexpr size_t kNameColumns = 60;

std::string describe_absence(const Profile& profile, const std::pair<FrameId, CodeAbsence>& of) {
  return fmt::format("no instructions for {}: {}",
                     shortened_to_width(profile.name_of(of.first), kNameColumns),
                     of.second.cause_and_cure);
}

Cell unless_zero(Weight amount, Tone tone) {
  return amount.is_zero() ? Cell() : Cell{amount, tone};
}

void add_for_people(TopTable& top, const RoutineCosts& costs, double least_share,
                    SourceTexts& sources) {
  const size_t first_row = top.report.rows.size();
  for (const ListingRow& row : list_instructions(costs, {least_share}, sources)) {
    const Weight self = row.cost.self.weight;
    const double part = share(self, costs.whole.self.weight);
    const Tone tone = row.kind == ListedAs::fold ? Tone::faint
                      : part >= kNotableShare    ? Tone::strong
                                                 : Tone::plain;
    top.report.rows.push_back(
        {{unless_zero(self, tone), self.is_zero() ? Cell() : Cell{part, tone},
          unless_zero(row.cost.total.weight - self, tone), text_cell(row.address, Tone::faint),
          text_cell(row.arrows, Tone::faint),
          Cell{row.whole_text(), row.kind == ListedAs::source ? Tone::quoted : tone}}});
  }
  top.report.rows[first_row].caption =
      fmt::format("{}: {}", describe_routine(top.profile, costs, kNameColumns / 2),
                  top.describe_costs(costs.whole.self, costs.whole.total));
}

void add_for_scripts(TopTable& top, const RoutineCosts& costs) {
  const Routine& routine = *costs.routine;
  const bool has_counts = sample_count_of(top.profile, top.metric).has_value();
  const auto address_cell = [](uint64_t address) { return Cell{fmt::format("{:#x}", address)}; };
  const std::string name = styled_name(routine.symbol, routine.module, NameStyle::tidy);
  for (size_t index = 0; index < routine.instructions.size(); ++index) {
    const Instruction& instruction = routine.instructions[index];
    const auto& [self, total] = costs.instructions[index];
    const SourcePlace place =
        instruction.places.empty() ? SourcePlace() : instruction.places.back();
    std::vector<Cell>& cells = top.add_row(self.weight, total.weight).cells;
    cells.insert(cells.end(), {{share(self.weight, costs.whole.self.weight)},
                               has_counts ? Cell{self.samples} : Cell(),
                               {name},
                               text_cell(routine.symbol),
                               {routine.module},
                               address_cell(instruction.address),
                               {spell_instruction(routine, instruction)},
                               instruction.jump ? address_cell(*instruction.jump) : Cell(),
                               text_cell(place.file),
                               place.line > 0 ? Cell{Weight(place.line)} : Cell(),
                               {join(inlined_names(routine, instruction), ";")}});
  }
}

std::vector<Column> instruction_columns(bool is_for_scripts) {
  if (!is_for_scripts) {
    return {{"", "Self", ColumnKind::amount},
            {"", "%", ColumnKind::share},
            {"", "In calls", ColumnKind::amount},
            {"", "Address"},
            {"", " "},
            {"", "Instruction", ColumnKind::code}};
  }
  return {{"self"},        {"self_share"}, {"total"},  {"total_share"}, {"function_share"},
          {"samples"},     {"function"},   {"symbol"}, {"module"},      {"address"},
          {"instruction"}, {"jump"},       {"file"},   {"line"},        {"inlined"}};
}

}  // namespace

Report instructions_report(const TopSubject& subject, const InstructionsRequest& request,
                           MachineCode& code, SourceTexts& sources) {
  TopTable top(subject, instruction_columns(request.is_for_scripts));
  const InstructionCosts costs = instruction_costs(
      top.profile, WeighedStacks(top.profile, top.metric, WeighedStacks::Waits::leaves),
      match_frames(top.profile, {&request.pattern, 1}, MatchIn::name), code,
      request.most_functions);
  if (costs.routines.empty()) {
    throw Error(costs.absences.empty()
                    ? describe_miss("--disassemble", request.pattern, top.profile)
                    : describe_absence(top.profile, costs.absences.front()));
  }
  for (const RoutineCosts& routine : costs.routines) {
    request.is_for_scripts ? add_for_scripts(top, routine)
                           : add_for_people(top, routine, request.least_share, sources);
  }
  std::vector<std::string>& footnotes = top.report.footnotes;
  footnotes.emplace_back("Self includes inlined calls, and % is of the function's self cost");
  if (request.least_share > 0) footnotes.emplace_back("--min-share 0 unfolds all instructions");
  for (const auto& absence : costs.absences)
    footnotes.push_back(describe_absence(top.profile, absence));
  const std::string doubt = doubt_about_sources(*costs.routines.front().routine, sources);
  if (!doubt.empty()) footnotes.push_back(doubt);
  top.say_left_out(costs.routines_found, costs.routines.size(), "matching functions");
  return std::move(top.report);
}

}  // namespace flamekit
