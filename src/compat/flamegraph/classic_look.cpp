#include "compat/flamegraph/classic_look.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "render/svg/captions.h"
#include "render/svg/frame_colors.h"
#include "render/svg/xml.h"

namespace flamekit::compat {
namespace {

std::string classic_tooltip(const ClassicLook& look, const Scene& scene, const SceneFrame& frame) {
  const FlameBox& box = frame.box;
  const Weight amount = box.depth == 0 ? std::max(box.weight.total, look.total) : box.weight.total;
  const bool is_exact = look.factor == 1 && amount.to_string().find('.') == kNotFound;
  const std::string count = group_digits(
      is_exact ? amount : Weight::from_double(std::nearbyint(amount.to_double() * look.factor)));
  if (box.depth == 0) return fmt::format("all ({} {}, 100%)", count, look.count_name);

  std::string text = fmt::format("{} ({} {}, {:.2f}%", scene.labels[frame.label].forms.front(),
                                 count, look.count_name, 100 * share(amount, scene.root().width));
  if (scene.coloring == Coloring::by_change) {
    const Weight change =
        look.negate ? box.baseline.self - box.weight.self : box.weight.self - box.baseline.self;
    text += fmt::format("; {}{:.2f}%", change > Weight() ? "+" : "",
                        100 * share(change, scene.root().width));
  }
  return text + ")";
}

std::string background_of(const ClassicLook& look) {
  return fmt::format(
      R"(<linearGradient id="background" x2="0" y2="1"><stop stop-color="{}" offset="5%"/>)"
      R"(<stop stop-color="{}" offset="95%"/></linearGradient>)"
      "\n<rect width=\"100%\" height=\"100%\" fill=\"url(#background)\"/>\n",
      look.background_top.to_hex(), look.background_bottom.to_hex());
}

Weight largest_change(const TreeRows& rows) {
  Weight largest(1);
  for (size_t row = 0; row < rows.baseline.size(); ++row) {
    largest = std::max(largest, (rows.weights[row] - rows.baseline[row]).magnitude());
  }
  return largest;
}

// White for no change in the frame's own weight, and full red or blue for the largest there is.
Color color_of_change(const FlameBox& box, double largest, bool negate) {
  const Weight change = box.weight.self - box.baseline.self;
  if (change.is_zero()) return {255, 255, 255};
  const double distance = std::max(largest - change.magnitude().to_double(), 0.0);
  const auto paleness = static_cast<uint8_t>(210 * distance / largest);
  const bool is_red = change.is_negative() == negate;
  return is_red ? Color{255, paleness, paleness} : Color{paleness, paleness, 255};
}

}  // namespace

LookTraits ClassicLook::traits(const SvgOptions& options) const {
  return {.geometry = {.width = static_cast<double>(options.width.value_or(kStillWidth)),
                       .margin = 10,
                       .header = options.font_size * (options.subtitle.empty() ? 3 : 5),
                       .footer = options.font_size * 2 + 10,
                       .row = static_cast<double>(options.frame_height),
                       .frame_drop = options.icicle ? 0.0 : 1.0},
          .rules = {.least_whole = total,
                    .puts_own_weight_left = true,
                    .ignores_baseline_width = true,
                    .spell = folded_spelling},
          .fitter = {options.font_size, character_width, ".."},
          .behaviour = {.match_color = "#e600e6",
                        .matches_case = true,
                        .takes_patterns = true,
                        .toolbar_top = 3,
                        .status_prefix = name_type},
          .spell_color = &Color::to_rgb,
          .encoding = encoding};
}

FramePainter ClassicLook::painter(const CallTree& tree, const Scene& scene) const {
  return [this, &scene, by_label = paint_by_label(scene.options),
          largest = largest_change(tree.rows()).to_double()](const FlameBox& box, FrameId id,
                                                             const Label& label) -> Color {
    if (label.name == "--") return {160, 160, 160};
    if (label.name == "-") return {200, 200, 200};
    if (scene.coloring == Coloring::by_change) return color_of_change(box, largest, negate);
    const Color color = by_label(box, id, label);
    return palette == nullptr ? color
                              : palette->try_emplace(folded_spelling(label), color).first->second;
  };
}

FrameMarkup ClassicLook::markup(const Scene& scene, const SceneFrame& frame) const {
  const auto found = name_attributes.find(folded_spelling(scene.labels[frame.label].label));
  FrameMarkup chosen = found == name_attributes.end() ? FrameMarkup() : found->second;
  if (chosen.title.empty()) chosen.title = classic_tooltip(*this, scene, frame);
  return chosen;
}

std::string ClassicLook::backdrop(const Scene& scene) const {
  const std::string css = scene.options.text_style("#000") +
                          fmt::format(
                              "svg{{--page:{};--ink:#000;--faint:#606060}}#title{{font-size:{}px}}"
                              "#title,#subtitle{{text-anchor:middle}}#subtitle{{fill:#a0a0a0}}",
                              background_top.to_hex(), pixels(scene.options.font_size + 5));
  const std::string description =
      notes.empty() ? "" : fmt::format("<desc>NOTES: {}</desc>\n", xml_text(notes));
  return description + "<style>" + xml_text(css) + "</style>\n" + background_of(*this);
}

std::string ClassicLook::captions(const Scene& scene) const {
  const Geometry& geometry = scene.geometry;
  const SvgOptions& options = scene.options;
  std::string xml = "<g id=\"header\">\n" + text_element(R"(id="title")", geometry.width / 2,
                                                         options.font_size * 2, title_of(scene));
  if (!options.subtitle.empty())
    xml += text_element(R"(id="subtitle")", geometry.width / 2, options.font_size * 4,
                        options.subtitle);
  return xml + "</g>\n<g id=\"footer\">\n" +
         text_element(R"(id="details")", geometry.margin, geometry.height() - geometry.footer / 2,
                      " ") +
         "</g>\n";
}

}  // namespace flamekit::compat
