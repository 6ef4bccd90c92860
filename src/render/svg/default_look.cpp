#include "render/svg/default_look.h"

#include <fmt/format.h>

#include "render/svg/captions.h"
#include "render/svg/frame_colors.h"
#include "render/svg/xml.h"

namespace flamekit {
namespace {

// Programs that draw SVG outside a browser know neither CSS variables nor media queries, so each
// colour of the still picture is also spelt out.
std::string theme_style(bool is_dark) {
  return fmt::format(
      "svg{{background:{0};color-scheme:{3};--page:{0};--ink:{1};--faint:{2}}}"
      ".page{{fill:{0}}}#title{{fill:{1}}}.caption{{fill:{2}}}",
      is_dark ? "#17181c" : "#ffffff", is_dark ? "#ececf1" : "#1b1b1f",
      is_dark ? "#a2a4ad" : "#62646c", is_dark ? "dark" : "light");
}

std::string header(const Scene& scene) {
  const Geometry& geometry = scene.geometry;
  const auto line = [&](std::string_view attribute, double y, const std::string& text,
                        double font_size) {
    const TextFitter fitter(font_size, std::nullopt, "…");
    return text_element(attribute, geometry.margin, y,
                        fitter.fit({&text, 1}, geometry.inner_width()));
  };
  constexpr double kBoldTitleSize = 17 * 1.1;
  std::string xml =
      fmt::format("<g id=\"header\">\n<rect class=\"page\" width=\"100%\" height=\"{}\"/>\n",
                  pixels(geometry.header - 4));
  xml += line(R"(id="title")", 28, title_of(scene), kBoldTitleSize);
  if (!scene.options.subtitle.empty())
    xml += line(R"(id="subtitle" class="caption")", 47, scene.options.subtitle, 12);
  return xml +
         line(R"(id="summary" class="caption")", geometry.header - 15, summary_of(scene), 12) +
         "</g>\n";
}

std::string footer(const Scene& scene) {
  const TextFitter fitter(12, std::nullopt, "…");
  const double baseline = scene.geometry.height() - 14;
  std::string xml = "<g id=\"footer\">\n";
  double x = scene.geometry.margin;
  for (const LegendEntry& entry : legend_of(scene)) {
    if (entry.color) {
      xml += fmt::format(R"(<rect x="{}" y="{}" width="10" height="10" rx="2" fill="{}"/>)",
                         pixels(x), pixels(baseline - 9), entry.color->to_hex());
      x += 15;
    }
    xml += text_element(R"(class="caption")", x, baseline, entry.text);
    x += fitter.width(entry.text) + 18;
  }
  return xml + "</g>\n";
}

}  // namespace

LookTraits DefaultLook::traits(const SvgOptions& options) const {
  return {.geometry = {.width = static_cast<double>(options.width.value_or(kStillWidth)),
                       .margin = 16,
                       .header = options.subtitle.empty() ? 62.0 : 80.0,
                       .footer = 36,
                       .row = static_cast<double>(options.frame_height),
                       .gap = 0.7,
                       .text_padding = 6,
                       .least_visible = 0.35,
                       .least_element = 2},
          .fitter = {options.font_size, std::nullopt, "…"},
          .behaviour = {.match_color = "#d49bff",
                        .fades_others = true,
                        .follows_scrolling = true,
                        .toolbar_top = 8},
          .root_name = "all",
          .shortens_names = true,
          .has_light_text = true};
}

FramePainter DefaultLook::painter(const CallTree& /*tree*/, const Scene& scene) const {
  if (scene.coloring == Coloring::by_frame) return paint_by_label(scene.options);
  return [&subject = scene.subject](const FlameBox& box, FrameId /*id*/, const Label& label) {
    return color_of_change(subject.is_noise, box, label);
  };
}

FrameMarkup DefaultLook::markup(const Scene& scene, const SceneFrame& frame) const {
  return {.title = tooltip_of(scene, frame)};
}

std::string DefaultLook::backdrop(const Scene& scene) const {
  const Theme theme = scene.options.theme;
  std::string css = scene.options.text_style("#1b1b1f");
  css += "#title{font-size:17px;font-weight:bold}.caption{font-size:12px}.light{fill:#fff}";
  css += theme_style(theme == Theme::dark);
  if (theme == Theme::automatic) {
    css += "@media(prefers-color-scheme:dark){" + theme_style(true) + "}";
  }
  return "<style>" + xml_text(css) +
         "</style>\n<rect class=\"page\" width=\"100%\" height=\"100%\"/>\n";
}

std::string DefaultLook::captions(const Scene& scene) const {
  return footer(scene) + header(scene);
}

}  // namespace flamekit
