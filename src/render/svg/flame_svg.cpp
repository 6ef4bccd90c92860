#include "render/svg/flame_svg.h"

#include <fmt/core.h>

#include "base/text.h"
#include "render/svg/captions.h"
#include "render/svg/frame_markup.h"
#include "render/svg/script_data.h"
#include "render/svg/xml.h"
#include "render/web_assets.h"

namespace flamekit {
namespace {

constexpr std::string_view kFonts = "Helvetica,Arial,'Liberation Sans',Arimo,sans-serif";

// Programs that draw SVG outside a browser know neither CSS variables nor media queries, so each
// colour of the still picture is also spelt out.
std::string theme_style(bool is_dark) {
  return fmt::format(
      "svg{{background:{0};color-scheme:{3};--page:{0};--ink:{1};--faint:{2}}}"
      ".page{{fill:{0}}}#title{{fill:{1}}}.caption{{fill:{2}}}",
      is_dark ? "#17181c" : "#ffffff", is_dark ? "#ececf1" : "#1b1b1f",
      is_dark ? "#a2a4ad" : "#62646c", is_dark ? "dark" : "light");
}

std::string style(const Scene& scene) {
  const SvgOptions& options = scene.options;
  std::string css = fmt::format("text{{font-family:{};font-size:{}px;fill:{}}}",
                                options.font_family.empty() ? kFonts : options.font_family,
                                pixels(options.font_size), options.classic ? "#000" : "#1b1b1f");
  if (options.classic) {
    css += fmt::format(
        "svg{{--page:{};--ink:#000;--faint:#606060}}#title{{font-size:{}px}}"
        "#title,#subtitle{{text-anchor:middle}}#subtitle{{fill:#a0a0a0}}",
        options.classic->background_top.to_hex(), pixels(options.font_size + 5));
  } else {
    css += "#title{font-size:17px;font-weight:bold}.caption{font-size:12px}.light{fill:#fff}";
    css += theme_style(options.theme == Theme::dark);
    if (options.theme == Theme::automatic)
      css += "@media(prefers-color-scheme:dark){" + theme_style(true) + "}";
  }
  return "<style>" + xml_text(css) + "</style>\n";
}

std::string text_element(std::string_view attribute, double x, double y, std::string_view text) {
  return fmt::format("<text {} x=\"{}\" y=\"{}\">{}</text>\n", attribute, pixels(x), pixels(y),
                     xml_text(text));
}

std::string classic_background(const ClassicLook& look) {
  return fmt::format(
      R"(<linearGradient id="background" x2="0" y2="1"><stop stop-color="{}" offset="5%"/>)"
      R"(<stop stop-color="{}" offset="95%"/></linearGradient>)"
      "\n<rect width=\"100%\" height=\"100%\" fill=\"url(#background)\"/>\n",
      look.background_top.to_hex(), look.background_bottom.to_hex());
}

std::string classic_captions(const Scene& scene) {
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

std::string character_data(std::string_view text) {
  return "<![CDATA[" + replace_all(text, "]]>", "]]]]><![CDATA[>") + "]]>";
}

void write_picture(const Scene& scene, const XmlSink& write) {
  const std::optional<ClassicLook>& classic = scene.options.classic;
  write(fmt::format("<title>{}</title>\n", xml_text(title_of(scene))));
  if (classic && !classic->notes.empty())
    write(fmt::format("<desc>NOTES: {}</desc>\n", xml_text(classic->notes)));
  write(style(scene));
  write(classic ? classic_background(*classic)
                : "<rect class=\"page\" width=\"100%\" height=\"100%\"/>\n");
  write_frames(scene, write);
  write(classic ? classic_captions(scene) : footer(scene) + header(scene));
  write(R"(<script type="application/json" id="data">)" + script_data(scene) + "</script>\n");
}

}  // namespace

void write_flame_svg(const CallTree& tree, const FlameSubject& subject, const SvgOptions& options,
                     Output& output) {
  const Scene scene(tree, subject, options);
  const bool is_utf8 = !options.classic || options.classic->encoding.empty();
  output.write(fmt::format(
      "<?xml version=\"1.0\" encoding=\"{2}\"?>\n"
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
      "width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\">\n",
      pixels(scene.geometry.width), pixels(scene.geometry.height()),
      is_utf8 ? "UTF-8" : options.classic->encoding));
  write_picture(scene, [&](std::string_view xml) {
    if (is_utf8) return output.write(xml);
    output.write(with_character_references(xml));
  });
  output.write(fmt::format("<style media=\"screen\">{}</style>\n<script>{}</script>\n</svg>\n",
                           character_data(web_assets::kSvgControlsStyle),
                           character_data(web_assets::kSvgScript)));
}

}  // namespace flamekit
