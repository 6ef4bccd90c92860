#include "render/dot.h"

#include <fmt/format.h>

#include <cmath>

#include "analysis/reshape.h"
#include "base/text.h"
#include "base/unicode.h"
#include "names/shorten.h"
#include "render/captions.h"
#include "render/colors/color.h"
#include "render/draw_options.h"

namespace flamekit {
namespace {

// Graphviz reads backslashes and entities inside quotes too.
std::string dot_text(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\""), "&",
                     "&amp;");
}

// From grey to red. The square root spreads out the small shares, which most are.
std::string heat(double fraction, double pale, double deep, double chroma) {
  const double strength = std::sqrt(std::min(std::abs(fraction), 1.0));
  return Color::from_oklch(std::lerp(pale, deep, strength), chroma * strength,
                           fraction < 0 ? 250 : std::lerp(75, 30, strength))
      .to_hex();
}

class DotWriter {
 public:
  // A reversed graph only has its arrows turned, so that self costs stay with their functions.
  DotWriter(const Profile& profile, MetricId metric, const GraphLimits& limits, bool is_reversed)
      : is_reversed_(is_reversed),
        unit_(profile.metrics[metric].unit),
        whole_(magnitude_of(profile, metric)),
        stacks_(profile, metric),
        table_(profile, stacks_),
        graph_(stacks_, table_, whole_, limits) {
    for (const GroupId id : graph_.nodes) {
      largest_self_ = std::max(largest_self_, table_.functions[id].self.weight.magnitude());
    }
  }

  std::string write(std::vector<std::string> captions) const {
    captions.push_back(describe_coverage());
    std::string heading;
    for (const std::string& line : captions) heading += dot_text(line) + "\\l";
    std::string dot = fmt::format(
        "digraph profile {{\n"
        "  graph [label=\"{}\\l\" labelloc=t labeljust=l fontname=Helvetica fontsize=15 pad=0.25 "
        "nodesep=0.3 ranksep=0.35]\n"
        "  node [shape=box style=\"filled,rounded\" fontname=Helvetica margin=\"0.14,0.07\"]\n"
        "  edge [fontname=Helvetica fontsize=10 fontcolor=\"#55555c\" arrowsize=0.7]\n",
        heading);
    for (const GroupId id : graph_.nodes) dot += node(id);
    for (const CallEdge& call : graph_.edges) dot += edge(call);
    return dot + "}\n";
  }

 private:
  std::string describe_coverage() const {
    Weight shown;
    for (const GroupId id : graph_.nodes) shown += table_.functions[id].self.weight.magnitude();
    const auto all = std::ranges::count_if(
        table_.functions, [](const FunctionCost& function) { return !function.total.is_zero(); });
    return fmt::format(
        "{} of {} functions, with {} of the self cost. Size is self cost, colour is total, "
        "and a dotted call has functions left out.",
        graph_.nodes.size(), all, format_share(share(shown, whole_)));
  }

  std::string node(GroupId id) const {
    constexpr size_t kMostNameWidth = 36;
    const auto& [name, frame, self, total] = table_.functions[id];
    std::string label = dot_text(shortened_to_width(printable(name), kMostNameWidth));
    if (!self.weight.is_zero())
      label += "\\nself " + dot_text(describe_part(self.weight, whole_, unit_));
    if (self.weight != total.weight)
      label += "\\ntotal " + dot_text(describe_part(total.weight, whole_, unit_));
    const double fraction = share(total.weight, whole_);
    return fmt::format(
        "  n{} [label=\"{}\" tooltip=\"{}\" fontsize={:.0f} color=\"{}\" fillcolor=\"{}\"]\n",
        index_of(id), label, dot_text(cut_to_width(printable(name), 1000)),
        10 + 14 * std::sqrt(share(self.weight.magnitude(), largest_self_)),
        heat(fraction, 0.75, 0.55, 0.19), heat(fraction, 0.98, 0.86, 0.09));
  }

  std::string edge(const CallEdge& call) const {
    const double fraction = share(call.weight, whole_);
    return fmt::format(
        "  n{} -> n{} [label=\" {}\" weight={:.0f} penwidth={:.1f} color=\"{}\"{}]\n",
        index_of(is_reversed_ ? call.callee : call.caller),
        index_of(is_reversed_ ? call.caller : call.callee),
        dot_text(format_quantity(call.weight, unit_)), 1 + 99 * std::abs(fraction),
        1 + 5 * std::abs(fraction), heat(fraction, 0.72, 0.55, 0.19),
        call.is_indirect ? " style=dotted" : "");
  }

  bool is_reversed_;
  std::string_view unit_;
  Weight whole_;
  WeighedStacks stacks_;
  FunctionTable table_;
  CallGraph graph_;
  Weight largest_self_;
};

void write_dot(WriteContext& context) {
  std::vector<std::string> parts = context.remarks;
  parts.insert(parts.begin(), describe_total(context.profile, context.metric));
  if (!context.title.empty()) parts.insert(parts.begin(), context.title);
  if (context.view.reverse) parts.emplace_back("reversed: arrows point to callers");
  std::vector<std::string> captions{join(parts, kCaptionDot)};
  if (const std::string& subtitle = context.drawing.svg.subtitle; !subtitle.empty()) {
    captions.push_back(subtitle);
  }

  // A graph is about functions, so threads are in it only if the user asks for them.
  std::optional<Profile> rooted;
  if (const Rooting rooting{context.view.root.value_or(RootBy::none)};
      rooting.changes(context.profile)) {
    rooted = with_roots(context.profile, rooting, {});
  }
  const DotWriter writer(rooted ? *rooted : context.profile, context.metric, context.drawing.graph,
                         context.view.reverse);
  context.output.write(writer.write(std::move(captions)));
}

}  // namespace

const Writer kDotWriter{
    .carries = {Detail::fractions},
    .not_expected = Details::all(),
    .shapes_stacks = true,
    .takes = kStackSettings + Settings{Setting::title, Setting::subtitle, Setting::graph_size},
    .write = write_dot};

}  // namespace flamekit
