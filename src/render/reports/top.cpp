#include "render/reports/top.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/call_graph.h"
#include "analysis/filters/near_misses.h"
#include "analysis/flame_layout.h"
#include "analysis/line_costs.h"
#include "base/at_most.h"
#include "base/error.h"
#include "base/text.h"
#include "render/reports/top_table.h"

namespace flamekit {
namespace {

constexpr Column kSelf{"self", "Self", ColumnKind::amount};
constexpr Column kSelfShare{"self_share", "%", ColumnKind::share};
constexpr Column kTotal{"total", "Total", ColumnKind::amount};
constexpr Column kTotalShare{"total_share", "%", ColumnKind::share};

// What a frame stands for.
struct FrameNoun {
  std::string_view heading;
  std::string_view plural;

  Column column() const { return {"function", heading, ColumnKind::name}; }
};

FrameNoun frame_noun(const TopSubject& subject) {
  if (subject.granularity == Granularity::line) return {"Line", "lines"};
  if (subject.granularity == Granularity::file) return {"File", "files"};
  if (subject.granularity == Granularity::module) return {"Module", "modules"};
  return {"Function", "functions"};
}

FunctionOrder function_order(TopOrder order) {
  if (order == TopOrder::name) return FunctionOrder::name;
  return order == TopOrder::self ? FunctionOrder::self : FunctionOrder::total;
}

// As perf draws it: a lone callee goes straight under its caller, so that deep stacks stay narrow.
std::vector<std::string> tree_guides(const std::vector<FlameBox>& boxes) {
  std::vector<size_t> parents(boxes.size());
  std::vector<size_t> children(boxes.size());
  std::vector<size_t> path;
  for (size_t i = 0; i < boxes.size(); ++i) {
    path.resize(boxes[i].depth);
    if (i > 0) ++children[parents[i] = path.back()];
    path.push_back(i);
  }
  std::vector<size_t> children_left = children;
  std::vector<std::string> margins(boxes.size());
  std::vector<std::string> guides(boxes.size());
  for (size_t i = 1; i < boxes.size(); ++i) {
    const size_t parent = parents[i];
    const bool is_last = --children_left[parent] == 0;
    guides[i] = margins[i] = margins[parent];
    if (children[parent] == 1) continue;
    guides[i] += is_last ? "└ " : "├ ";
    margins[i] += is_last ? "  " : "│ ";
  }
  return guides;
}

// The lines with a cost, the two on each side of them, and the function's first.
std::map<uint32_t, LineCost> lines_to_show(const FunctionLines& function, size_t lines_in_file) {
  constexpr int64_t kContext = 2;
  std::map<uint32_t, LineCost> shown;
  const auto show = [&](int64_t line) {
    if (line > 0 && static_cast<size_t>(line) <= lines_in_file)
      shown.try_emplace(static_cast<uint32_t>(line));
  };
  for (const LineCost& cost : function.lines) shown[cost.line] = cost;
  for (const LineCost& cost : function.lines) {
    for (int64_t near = -kContext; cost.line != 0 && near <= kContext; ++near) {
      if (cost.line + near >= function.first_line) show(cost.line + near);
    }
  }
  show(function.first_line);
  return shown;
}

}  // namespace

Report functions_report(const TopSubject& subject, TopOrder order, size_t most_rows) {
  const FrameNoun noun = frame_noun(subject);
  const Column module_column{"module", subject.granularity == Granularity::module ? "" : "Module"};
  TopTable top(subject, {kSelf, kSelfShare, kTotal, kTotalShare, noun.column(), module_column});
  const FunctionTable table(top.profile, WeighedStacks(top.profile, top.metric));
  const std::vector<GroupId> ids =
      sorted_functions(top.profile, table, function_order(order), most_rows);
  const IdVector<GroupId, std::string_view> modules = modules_of(top.profile, table);
  for (const GroupId id : at_most(most_rows, ids)) {
    const auto& [name, frame, self, total] = table.functions[id];
    std::vector<Cell>& cells = top.add_row(self.weight, total.weight).cells;
    cells.insert(cells.end(), {text_cell(name), text_cell(base_name(modules[id]), Tone::faint)});
  }
  top.say_left_out(ids.size(), most_rows, noun.plural);
  return std::move(top.report);
}

Report tree_report(const TopSubject& subject, double least_share) {
  TopTable top(subject, {kSelf,
                         kSelfShare,
                         kTotal,
                         kTotalShare,
                         {"depth", "", ColumnKind::number},
                         frame_noun(subject).column()});
  TreeShape shape = shape_for(top.profile, subject.view);
  shape.baseline = shape.counts = std::nullopt;
  const CallTree tree(top.profile, shape, subject.view.reverse);
  std::vector<FlameBox> boxes =
      lay_out_flames(tree, {.order = SiblingOrder::weight, .least_share = least_share});
  if (subject.view.reverse) move_self_to_foot(boxes);
  const std::vector<std::string> guides = tree_guides(boxes);
  for (size_t i = 1; i < boxes.size(); ++i) {
    ReportRow& row = top.add_row(boxes[i].weight.self, boxes[i].weight.total);
    row.cells.insert(row.cells.end(),
                     {{Weight(boxes[i].depth - 1)}, text_cell(tree.labels()[boxes[i].label].name)});
    row.guide = guides[i];
  }
  if (std::ranges::any_of(boxes, &FlameBox::hides_children)) {
    top.report.footnotes = {fmt::format("Paths under {} are left out; --min-share 0 shows all",
                                        format_share(least_share))};
  }
  return std::move(top.report);
}

Report calls_report(const TopSubject& subject, const Pattern& pattern, size_t most_rows) {
  const FrameNoun noun = frame_noun(subject);
  TopTable top(subject, {{"of", ""}, kTotal, kTotalShare, {"relation", "Is"}, noun.column()});
  const WeighedStacks stacks(top.profile, top.metric, WeighedStacks::Waits::leaves);
  const FunctionTable table(top.profile, stacks);
  std::vector<GroupId> ids = sorted_functions(top.profile, table, FunctionOrder::total);
  std::erase_if(ids, [&](GroupId id) { return !pattern.found_in(table.functions[id].name); });
  if (ids.empty()) throw Error(describe_miss("--calls", pattern, top.profile));

  HashMap<std::tuple<GroupId, bool>, std::vector<CallEdge>>
      edges;  // by function, and by whether it calls
  for (const CallEdge& edge : call_edges(stacks, table.groups)) {
    edges[{edge.caller, true}].push_back(edge);
    edges[{edge.callee, false}].push_back(edge);
  }
  for (const GroupId id : at_most(most_rows, ids)) {
    const FunctionCost& function = table.functions[id];
    const size_t first_row = top.report.rows.size();
    const auto add = [&](Weight weight, std::string_view relation, std::string_view name,
                         Tone tone) {
      ReportRow& row = top.report.rows.emplace_back(ReportRow{{text_cell(function.name)}});
      top.add_amount(row, weight, false);
      row.cells.insert(row.cells.end(), {text_cell(relation, Tone::faint), text_cell(name, tone)});
    };
    for (const CallEdge& edge : edges[{id, false}])
      add(edge.weight, "caller", table.functions[edge.caller].name, Tone::plain);
    add(function.self.weight, "self", function.name, Tone::strong);
    for (const CallEdge& edge : edges[{id, true}])
      add(edge.weight, "callee", table.functions[edge.callee].name, Tone::plain);
    top.report.rows[first_row].caption =
        fmt::format("{}: {}", function.name, top.describe_costs(function.self, function.total));
  }
  top.say_left_out(ids.size(), most_rows, fmt::format("matching {}", noun.plural));
  return std::move(top.report);
}

Report source_report(const TopSubject& subject, const Pattern& pattern, size_t most_functions,
                     SourceTexts& sources) {
  TopTable top(subject, {kSelf,
                         kSelfShare,
                         kTotal,
                         kTotalShare,
                         {"function", ""},
                         {"file", ""},
                         {"line", "Line", ColumnKind::number},
                         {"source", "Source", ColumnKind::code}});
  const std::vector<FunctionLines> functions =
      line_costs(top.profile, WeighedStacks(top.profile, top.metric, WeighedStacks::Waits::leaves),
                 match_frames(top.profile, {&pattern, 1}, MatchIn::name));
  if (functions.empty()) throw Error(describe_miss("--source", pattern, top.profile));
  if (!top.profile.details.has(Detail::lines)) {
    throw Error(
        "the profile has no line numbers; build with -g, and read perf.data or use flamekit "
        "record");
  }

  for (const FunctionLines& function : at_most(most_functions, functions)) {
    const std::span<const std::string> lines = sources.lines(function.file);
    const size_t first_row = top.report.rows.size();
    for (const auto& [line, cost] : lines_to_show(function, lines.size())) {
      std::vector<Cell>& cells = top.add_row(cost.self.weight, cost.total.weight).cells;
      if (cost.total.is_zero()) cells.assign(cells.size(), {});
      const bool has_text = line > 0 && line <= lines.size();
      cells.insert(cells.end(), {text_cell(function.name), text_cell(function.file),
                                 line > 0 ? Cell{Weight(line), Tone::faint} : Cell(),
                                 has_text ? text_cell(lines[line - 1]) : Cell()});
    }
    top.report.rows[first_row].caption =
        fmt::format("{}{}{}: {}", function.name, function.file.empty() ? "" : " in ", function.file,
                    top.describe_costs(function.self, function.total));
  }
  top.say_left_out(functions.size(), most_functions, "matching functions");
  return std::move(top.report);
}

}  // namespace flamekit
