#include "render/svg/captions.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "render/captions.h"
#include "render/colors/default_colors.h"

namespace flamekit {
namespace {

std::string change_in(const Scene& scene, const FlameBox& box) {
  return describe_change(box.baseline.total, box.weight.total, scene.subject.unit);
}

std::string total_of(const Scene& scene) {
  if (scene.coloring == Coloring::by_change) return "Total " + change_in(scene, scene.root());
  return describe_amount(scene.root().weight.total, scene.subject.metric, scene.subject.unit);
}

std::vector<LegendEntry> kinds_legend(const Scene& scene) {
  std::set<FrameKind> kinds;
  bool has_inlined = false;
  bool has_interpreted = false;
  for (const SceneLabel& entry : scene.labels) {
    if (scene.options.colors.find(entry.label)) return {};  // the user knows best what theirs mean
    if (!is_interpreted(entry.label)) kinds.insert(entry.label.kind);
    has_interpreted |= is_interpreted(entry.label);
    has_inlined |= entry.label.inlined;
  }
  constexpr std::pair<FrameKind, std::string_view> kNames[] = {
      {FrameKind::user, "user code, by package"},
      {FrameKind::jit, "JIT code"},
      {FrameKind::kernel, "kernel"},
      {FrameKind::waker, "waker"}};
  std::vector<LegendEntry> legend;
  for (const auto& [kind, name] : kNames) {
    if (kinds.contains(kind)) legend.push_back({legend_color(kind, false), std::string(name)});
  }
  if (has_interpreted) legend.push_back({interpreted_legend_color(), "interpreted code"});
  if (has_inlined) legend.push_back({legend_color(FrameKind::user, true), "inlined (paler)"});
  return legend.size() > 1 ? legend : std::vector<LegendEntry>();
}

}  // namespace

std::string title_of(const Scene& scene) {
  const SvgOptions& options = scene.options;
  if (!scene.subject.name.empty()) return scene.subject.name;
  if (options.order == SiblingOrder::time) return "Flame Chart";
  return options.icicle ? "Icicle Graph" : "Flame Graph";
}

std::string summary_of(const Scene& scene) {
  if (scene.root().width.is_zero()) return "No samples";
  std::vector<std::string> parts{total_of(scene)};
  if (scene.has_counts) parts.push_back(format_quantity(scene.root().count.total, units::kSamples));
  if (scene.options.order == SiblingOrder::time) parts.emplace_back("in the order of the samples");
  parts.insert(parts.end(), scene.subject.remarks.begin(), scene.subject.remarks.end());
  return join(parts, kCaptionDot);
}

std::vector<LegendEntry> legend_of(const Scene& scene) {
  switch (scene.coloring) {
    case Coloring::by_change:
      return {{change_color(-1), "gone"},
              {change_color(-0.4), "less"},
              {change_color(0), scene.subject.is_noise ? "same, or noise" : "same"},
              {change_color(0.4), "more"},
              {change_color(1), "new"},
              {std::nullopt, "Each stack is as wide as the larger of its two weights."}};
    case Coloring::by_sign:
      return {{change_color(-1), "negative"},
              {change_color(1), "positive"},
              {std::nullopt, "Each stack is as wide as the size of its weight."}};
    case Coloring::by_frame: break;
  }
  return kinds_legend(scene);
}

std::string tooltip_of(const Scene& scene, const SceneFrame& frame) {
  const FlameBox& box = frame.box;
  constexpr size_t kBriefBytes = 64;
  const std::vector<std::string>& forms = scene.labels[frame.label].forms;
  const std::string& name = *std::find_if(forms.begin(), forms.end() - 1, [&](const auto& form) {
    return !scene.has_too_long_names || form.size() <= kBriefBytes;
  });
  if (scene.coloring == Coloring::by_change) return name + ": " + change_in(scene, box);
  const std::string count =
      scene.has_counts ? ", " + format_quantity(box.count.total, units::kSamples) : "";
  return fmt::format("{} ({}, {}{})", name, format_quantity(box.weight.total, scene.subject.unit),
                     format_share(share(box.weight.total, scene.root().width)), count);
}

}  // namespace flamekit
