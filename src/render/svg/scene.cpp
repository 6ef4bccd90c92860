#include "render/svg/scene.h"

#include <algorithm>
#include <utility>

#include "analysis/stack_steps.h"
#include "base/text.h"
#include "base/unicode.h"
#include "names/shorten.h"
#include "render/svg/frame_colors.h"

namespace flamekit {
namespace {

// A picture this small goes into the file whole, so that zooming in finds every frame.
constexpr size_t kMostFramesKeptWhole = 25'000;

// Each tooltip repeats its frame's name, which for C++ templates would be most of the file.
constexpr size_t kMostTooltipBytes = size_t{256} * 1024;

// A chart draws a stack again each time that it comes back.
bool is_small(const CallTree& tree, SiblingOrder order) {
  if (order != SiblingOrder::time) return tree.stacks().size() <= kMostFramesKeptWhole;
  size_t frames = 0;
  StackId before = kEmptyStack;
  return std::ranges::all_of(tree.rows().stacks, [&](StackId stack) {
    frames += count_new_frames(tree.stacks(), std::exchange(before, stack), stack);
    return frames <= kMostFramesKeptWhole;
  });
}

double least_share(const CallTree& tree, const SvgOptions& options, const Geometry& geometry) {
  if (!options.least_width && is_small(tree, options.order)) return 0;
  const LeastWidth least = options.least_width.value_or(LeastWidth());
  return least.amount / (least.is_percent ? 100 : geometry.inner_width());
}

SceneLabel make_label(Label label, bool shortens) {
  std::string_view name = label.name;
  take_suffix(name, "_[b]");  // the mark of Bitcoin's patched scripts is only there for colour
  std::vector<std::string> forms{printable(name)};
  if (shortens && label.kind != FrameKind::group) {
    for (std::string& form : shorter_names(forms.front())) forms.push_back(std::move(form));
  }
  return {std::move(label), std::move(forms)};
}

Coloring choose_coloring(const CallTree& tree, const std::vector<FlameBox>& boxes) {
  if (!tree.rows().baseline.empty()) return Coloring::by_change;
  return boxes.front().weight.total != boxes.front().width &&
                 std::any_of(tree.rows().weights.begin(), tree.rows().weights.end(),
                             [](Weight weight) { return weight.is_negative(); })
             ? Coloring::by_sign
             : Coloring::by_frame;
}

}  // namespace

Scene::Scene(const CallTree& tree, const FlameSubject& subject_in, const SvgOptions& options_in,
             const SvgLook& look_in)
    : subject(subject_in),
      options(options_in),
      look(look_in),
      traits(look.traits(options)),
      has_counts(!tree.rows().counts.empty()),
      geometry(traits.geometry) {
  std::vector<FlameBox> boxes =
      lay_out_flames(tree, {options.order, least_share(tree, options, geometry), traits.rules});
  if (subject.is_reversed) move_self_to_foot(boxes);
  coloring = choose_coloring(tree, boxes);
  const FramePainter paint = look.painter(tree, *this);

  Dictionary<FrameId, Label> label_ids;
  HashMap<std::tuple<uint8_t, uint8_t, uint8_t>, uint32_t> color_ids;
  HashMap<std::tuple<FrameId, FrameId>, FrameId> known_labels;
  const auto label_under = [&](FrameId callers, FrameId trees) {
    const auto [known, is_new] = known_labels.try_emplace({callers, trees});
    if (is_new)
      known.value() = label_ids.intern(in_context(tree.labels()[trees], label_ids[callers]));
    return known->second;
  };
  std::vector<FrameId> path;
  size_t tooltip_bytes = 0;
  frames.reserve(boxes.size());
  for (const FlameBox& box : boxes) {
    path.resize(box.depth);
    const FrameId label =
        box.depth == 0 ? label_ids.intern({.name = traits.root_name, .kind = FrameKind::group})
                       : label_under(path.back(), box.label);
    path.push_back(label);
    if (index_of(label) == labels.size())
      labels.push_back(make_label(label_ids[label], traits.shortens_names));

    const Color color = paint(box, label, label_ids[label]);
    const auto [known, is_new] = color_ids.try_emplace({color.red, color.green, color.blue},
                                                       static_cast<uint32_t>(colors.size()));
    if (is_new) colors.push_back(color);
    frames.push_back({box, index_of(label), known->second});
    const double width = to_pixels(box.width);
    if (width >= geometry.least_visible) geometry.rows = std::max(geometry.rows, box.depth + 1);
    if (width >= geometry.least_element) tooltip_bytes += label_ids[label].name.size();
  }
  has_too_long_names = tooltip_bytes > kMostTooltipBytes;
  geometry.rows = std::max(geometry.rows, 1U);
}

double Scene::top_of_row(uint32_t depth) const {
  return geometry.header + geometry.row * (options.icicle ? depth : geometry.rows - 1 - depth);
}

bool Scene::needs_light_text(Color background) const {
  constexpr Color kDarkText{0x1b, 0x1b, 0x1f};
  constexpr Color kLightText{0xff, 0xff, 0xff};
  return traits.has_light_text &&
         contrast(background, kLightText) > contrast(background, kDarkText);
}

}  // namespace flamekit
