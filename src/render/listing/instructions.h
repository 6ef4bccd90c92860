// A routine as people read it: its instructions between their source lines, with arrows for the
// jumps, and with cold stretches folded. `top`, the page and the terminal all show these rows.
#pragma once

#include <set>

#include "analysis/instruction_costs.h"
#include "render/source_files.h"

namespace flamekit {

// The page has these numbers.
enum class ListedAs : uint8_t { instruction, source, fold };

struct ListingRow {
  // With its place, if it has one.
  std::string whole_text() const;

  ListedAs kind = ListedAs::instruction;
  size_t first = 0;  // the instructions that it stands for, or the one that a source line heads
  size_t count = 0;
  SelfAndTotal cost;
  std::string address;
  std::string arrows;
  std::string text;

  // Of a source line: `sum.c:8`, or `↳ dot at sum.c:8` if it was inlined; and for little room.
  std::string place;
  std::string short_place;
};

struct Folding {
  // An instruction is cold if it costs less than this share of the hottest one. Zero folds none.
  double least_share = 0.01;

  std::set<size_t> opened;  // the first instructions of folds that are to be shown
};

std::vector<ListingRow> list_instructions(const RoutineCosts& costs, const Folding& folding,
                                          SourceTexts& sources);

// With the name of its callee, shortened to so many columns.
std::string spell_instruction(const Routine& routine, const Instruction& instruction,
                              size_t name_columns = SIZE_MAX);

// The calls that were inlined there, outermost first.
std::vector<std::string> inlined_names(const Routine& routine, const Instruction& instruction);

// `parse in server`, or `peek, inlined into parse in server`.
std::string describe_routine(const Profile& profile, const RoutineCosts& costs,
                             size_t name_columns);

// Why its source lines are missing, or may be wrong. Empty if all is well.
std::string doubt_about_sources(const Routine& routine, SourceTexts& sources);

}  // namespace flamekit
