#include "render/listing/instructions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/module_kind.h"
#include "base/text.h"
#include "names/shorten.h"
#include "names/tidy.h"
#include "render/captions.h"
#include "render/listing/arrows.h"

namespace flamekit {
namespace {

std::string name_of_code(const Routine& routine, std::string_view symbol) {
  return styled_name(symbol, routine.module, NameStyle::tidy);
}

// A tidy name does not tell `f.cold` from `f`.
std::string_view part_of(std::string_view symbol) {
  return symbol.ends_with(".cold") ? " (its cold part)" : "";
}

std::set<size_t> hot_instructions(const RoutineCosts& costs, double least_share) {
  std::set<size_t> hot;
  for (const Cost SelfAndTotal::* part : {&SelfAndTotal::self, &SelfAndTotal::total}) {
    const auto cost_at = [&](size_t i) { return (costs.instructions[i].*part).weight.magnitude(); };
    Weight hottest;
    for (size_t i = 0; i < costs.instructions.size(); ++i) hottest = std::max(hottest, cost_at(i));
    for (size_t i = 0; i < costs.instructions.size(); ++i) {
      if (!cost_at(i).is_zero() && share(cost_at(i), hottest) >= least_share) hot.insert(i);
    }
  }
  return hot;
}

// A hot one is shown with some neighbours, as a sample mostly lands just after the slow one, and
// with both ends of the shortest loop around it.
std::vector<bool> shown_instructions(const RoutineCosts& costs, double least_share) {
  constexpr size_t kBefore = 4;
  constexpr size_t kAfter = 3;
  const std::vector<Instruction>& all = costs.routine->instructions;
  std::vector<bool> is_shown(all.size(), least_share == 0);
  std::set<size_t> hot = hot_instructions(costs, least_share);
  for (const size_t index : hot) {
    for (size_t near = index - std::min(index, kBefore); near <= index + kAfter; ++near)
      is_shown[std::min(near, all.size() - 1)] = true;
  }
  std::vector<RowJump> loops;
  for (size_t index = 0; index < all.size(); ++index) {
    const std::optional<uint64_t> target = all[index].jump;
    if (target && *target <= all[index].address)
      loops.push_back({index, costs.routine->index_at(*target)});
  }
  std::ranges::stable_sort(loops, {}, [](const RowJump& loop) { return loop.from - loop.to; });
  for (const auto [end, start] : loops) {
    const size_t without_loop = hot.size();
    hot.erase(hot.lower_bound(start), hot.upper_bound(end));
    if (hot.size() < without_loop) is_shown[start] = is_shown[end] = true;
  }
  return is_shown;
}

class Lister {
 public:
  Lister(const RoutineCosts& costs, SourceTexts& sources)
      : costs_(costs), routine_(*costs.routine), sources_(sources) {}

  std::vector<ListingRow> run(const Folding& folding) {
    constexpr size_t kShortestFold = 5;
    const std::vector<bool> is_shown = shown_instructions(costs_, folding.least_share);
    for (size_t first = 0, end = 0; first < is_shown.size(); first = end) {
      while (end < is_shown.size() && is_shown[end] == is_shown[first]) ++end;
      if (!is_shown[first] && end - first >= kShortestFold && !folding.opened.contains(first)) {
        add_fold(first, end);
      } else {
        for (size_t index = first; index < end; ++index) add_instruction(index);
      }
    }
    add_arrows();
    return std::move(rows_);
  }

 private:
  void add_fold(size_t first, size_t end) {
    ListingRow fold{ListedAs::fold, first, end - first};
    for (size_t index = first; index < end; ++index) {
      fold.cost.self += costs_.instructions[index].self;
      fold.cost.total += costs_.instructions[index].total;
    }
    fold.text = "  … " + describe_count(fold.count, "instructions");
    row_of_.resize(end, rows_.size());
    rows_.push_back(std::move(fold));
    places_.clear();
  }

  void add_instruction(size_t index) {
    constexpr size_t kCalleeColumns = 48;
    const Instruction& instruction = routine_.instructions[index];
    add_sources(index);
    row_of_.push_back(rows_.size());
    rows_.push_back({.first = index,
                     .count = 1,
                     .cost = costs_.instructions[index],
                     .address = fmt::format("{:x}", instruction.address),
                     .text = "  " + spell_instruction(routine_, instruction, kCalleeColumns)});
  }

  // The routine's own line, and under it the innermost of the inlined ones. Line 0 is a compiler's
  // mark for code that belongs to no one line.
  void add_sources(size_t index) {
    const Instruction& instruction = routine_.instructions[index];
    const std::vector<SourcePlace>& places = instruction.places;
    if (places.empty() || places.back().line == 0 || places == places_) return;
    const bool is_new_line = places_.empty() || places_.front() != places.front();
    if ((is_new_line || places.size() == 1) && places.front().line != 0)
      rows_.push_back(quote(index, places.front()));
    places_ = places;
    if (places.size() == 1) return;
    std::vector<std::string> names = inlined_names(routine_, instruction);
    if (names.size() > 2) names = {names.front(), "…", names.back()};
    ListingRow& row = rows_.emplace_back(quote(index, places.back()));
    for (std::string& name : names) {
      if (std::vector<std::string> shorter = shorter_names(name); !shorter.empty())
        name = std::move(shorter.back());
    }
    row.short_place = fmt::format("↳ {}:{}", names.back(), places.back().line);
    row.place = fmt::format("↳ {} at {}", join(names, " › "), row.place);
  }

  ListingRow quote(size_t index, const SourcePlace& place) {
    const std::string spelled = fmt::format("{}:{}", base_name(place.file), place.line);
    return {.kind = ListedAs::source,
            .first = index,
            .text = std::string(trim(sources_.line(place.file, place.line))),
            .place = spelled,
            .short_place = spelled};
  }

  void add_arrows() {
    std::vector<RowJump> jumps;
    for (size_t row = 0; row < rows_.size(); ++row) {
      const std::optional<uint64_t> target = routine_.instructions[rows_[row].first].jump;
      if (rows_[row].kind == ListedAs::instruction && target)
        jumps.push_back({row, row_of_[routine_.index_at(*target)]});
    }
    std::vector<std::string> margins = draw_arrows(rows_.size(), jumps);
    for (size_t row = 0; row < rows_.size(); ++row) rows_[row].arrows = std::move(margins[row]);
  }

  const RoutineCosts& costs_;
  const Routine& routine_;
  SourceTexts& sources_;
  std::vector<ListingRow> rows_;
  std::vector<size_t> row_of_;       // each instruction's
  std::vector<SourcePlace> places_;  // that the latest source rows stand for
};

}  // namespace

std::string ListingRow::whole_text() const {
  return place.empty() || text.empty() ? place + text : place + "  " + text;
}

std::vector<ListingRow> list_instructions(const RoutineCosts& costs, const Folding& folding,
                                          SourceTexts& sources) {
  return Lister(costs, sources).run(folding);
}

std::string spell_instruction(const Routine& routine, const Instruction& instruction,
                              size_t name_columns) {
  if (instruction.callee.empty()) return instruction.text;
  const std::string_view part = part_of(instruction.callee);
  return fmt::format("{}{}{}", instruction.text,
                     shortened_to_width(name_of_code(routine, instruction.callee), name_columns),
                     part);
}

std::vector<std::string> inlined_names(const Routine& routine, const Instruction& instruction) {
  std::vector<std::string> names;
  for (size_t level = 1; level < instruction.places.size(); ++level)
    names.push_back(name_of_code(routine, instruction.places[level].symbol));
  return names;
}

std::string describe_routine(const Profile& profile, const RoutineCosts& costs,
                             size_t name_columns) {
  const Routine& routine = *costs.routine;
  std::string text = shortened_to_width(profile.name_of(costs.frame), name_columns);
  if (profile.frames[costs.frame].inlined) {
    text += ", inlined into ";
    text += shortened_to_width(name_of_code(routine, routine.symbol), name_columns);
  }
  return fmt::format("{}{} in {}", text, part_of(routine.symbol), base_name(routine.module));
}

// Nobody expects the source of the system's own libraries.
std::string doubt_about_sources(const Routine& routine, SourceTexts& sources) {
  if (is_packaged(routine.module)) return "";
  const std::vector<SourcePlace>& places = routine.instructions.front().places;
  if (places.empty() || places.front().file.empty()) return "For source lines, build with -g";
  return sources.doubt_about(places.front().file);
}

}  // namespace flamekit
