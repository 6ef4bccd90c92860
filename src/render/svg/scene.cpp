#include "render/svg/scene.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "formats/interchange/folded/spelling.h"
#include "names/shorten.h"
#include "render/svg/frame_painter.h"

namespace flamekit {
namespace {

constexpr int kStillWidth = 1200;

// A tree this small goes into the file whole, so that zooming in finds every frame.
constexpr size_t kMostFramesKeptWhole = 25'000;

Geometry page_geometry(const SvgOptions& options) {
  const double width = options.width.value_or(kStillWidth);
  const double row = options.frame_height;
  const bool has_subtitle = !options.subtitle.empty();
  if (options.classic) {
    return {.width = width,
            .margin = 10,
            .header = options.font_size * (has_subtitle ? 5 : 3),
            .footer = options.font_size * 2 + 10,
            .row = row};
  }
  return {.width = width,
          .margin = 16,
          .header = has_subtitle ? 80.0 : 62.0,
          .footer = 36,
          .row = row,
          .gap = 0.7,
          .least_visible = 0.35,
          .least_element = 2};
}

double least_share(const CallTree& tree, const SvgOptions& options, const Geometry& geometry) {
  if (!options.least_width && tree.stacks().size() <= kMostFramesKeptWhole) return 0;
  const LeastWidth least = options.least_width.value_or(LeastWidth());
  return least.amount / (least.is_percent ? 100 : geometry.inner_width());
}

std::vector<FlameBox> lay_out(const CallTree& tree, const SvgOptions& options,
                              const Geometry& geometry) {
  return lay_out_flames(tree, {.order = options.order,
                               .least_share = least_share(tree, options, geometry),
                               .least_whole = options.classic ? options.classic->total : Weight(),
                               .classic = options.classic.has_value(),
                               .spell = options.classic ? classic_key : nullptr});
}

SceneLabel make_label(Label label, const SvgOptions& options) {
  std::string_view name = label.name;
  take_suffix(name, "_[b]");  // the mark of Bitcoin's patched scripts is only there for colour
  std::vector<std::string> forms{printable(name)};
  if (!options.classic && label.kind != FrameKind::group) {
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

TextFitter make_fitter(const SvgOptions& options) {
  if (options.classic) return {options.font_size, options.classic->character_width, ".."};
  return {options.font_size, std::nullopt, "…"};
}

}  // namespace

Scene::Scene(const CallTree& tree, const FlameSubject& subject_in, const SvgOptions& options_in)
    : subject(subject_in),
      options(options_in),
      has_counts(!tree.rows().counts.empty()),
      geometry(page_geometry(options)),
      fitter(make_fitter(options)) {
  const std::vector<FlameBox> boxes = lay_out(tree, options, geometry);
  coloring = choose_coloring(tree, boxes);
  FramePainter painter(tree, *this);

  Dictionary<FrameId, Label> label_ids;
  HashMap<std::tuple<uint8_t, uint8_t, uint8_t>, uint32_t> color_ids;
  std::vector<FrameId> path;
  frames.reserve(boxes.size());
  for (const FlameBox& box : boxes) {
    path.resize(box.depth);
    const FrameId label = label_ids.intern(
        box.depth == 0 ? Label{.name = options.classic ? "" : "all", .kind = FrameKind::group}
                       : in_context(tree.labels()[box.label], label_ids[path.back()]));
    path.push_back(label);
    if (index_of(label) == labels.size()) labels.push_back(make_label(label_ids[label], options));

    const Color color = painter.paint(box, label, label_ids[label]);
    const auto [known, is_new] = color_ids.try_emplace({color.red, color.green, color.blue},
                                                       static_cast<uint32_t>(colors.size()));
    if (is_new) colors.push_back(color);
    frames.push_back({box, index_of(label), known->second});
    if (box.depth >= geometry.rows && to_pixels(box.width) >= geometry.least_visible)
      geometry.rows = box.depth + 1;
  }
  geometry.rows = std::max(geometry.rows, 1U);
}

double Scene::top_of_row(uint32_t depth) const {
  return geometry.header + geometry.row * (options.icicle ? depth : geometry.rows - 1 - depth);
}

bool Scene::needs_light_text(Color background) const {
  constexpr Color kDarkText{0x1b, 0x1b, 0x1f};
  constexpr Color kLightText{0xff, 0xff, 0xff};
  return !options.classic && contrast(background, kLightText) > contrast(background, kDarkText);
}

std::string classic_key(const Label& label) {
  return std::string(label.name).append(folded::kind_suffix(label.kind, label.inlined));
}

}  // namespace flamekit
