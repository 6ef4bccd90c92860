#include "render/svg/frame_markup.h"

#include <fmt/format.h>

#include <cmath>

#include "render/svg/xml.h"

namespace flamekit {
namespace {

constexpr double kTextInset = 3;

// Rounding the edges, and not the width, keeps neighbours from overlapping.
struct Span {
  Span(const Scene& scene, const FlameBox& box)
      : left(std::round((scene.geometry.margin + scene.to_pixels(box.start)) * 10) / 10),
        width(std::round((scene.geometry.margin + scene.to_pixels(box.start + box.width)) * 10) /
                  10 -
              left) {}

  double left;
  double width;
};

std::string frame_element(const Scene& scene, size_t index) {
  const SceneFrame& frame = scene.frames[index];
  const Span span(scene, frame.box);
  const SceneLabel& label = scene.labels[frame.label];
  const FrameMarkup markup = scene.look.markup(scene, frame);
  const Color color = scene.colors[frame.color];
  const double top = scene.top_of_row(frame.box.depth) + scene.geometry.frame_drop;
  const double height = scene.geometry.row - 1;
  const std::string_view tag = markup.is_link ? "a" : "g";

  std::string xml = fmt::format("<{} data-i=\"{}\"", tag, index);
  for (const auto& [name, value] : markup.attributes)
    xml += fmt::format(" {}=\"{}\"", name, xml_text(value));
  xml += fmt::format(
      R"(><title>{}</title><rect x="{}" y="{}" width="{}" height="{}" fill="{}" rx="2"/>)",
      xml_text(markup.title), pixels(span.left), pixels(top),
      pixels(span.width - scene.geometry.gap), pixels(height), (color.*scene.traits.spell_color)());
  const std::string text =
      scene.traits.fitter.fit(label.forms, span.width - scene.geometry.text_padding);
  if (!text.empty()) {
    xml += fmt::format(R"(<text x="{}" y="{}"{}>{}</text>)", pixels(span.left + kTextInset),
                       pixels(top + height / 2 + scene.options.font_size / 3),
                       scene.needs_light_text(color) ? R"( class="light")" : "", xml_text(text));
  }
  return xml + fmt::format("</{}>\n", tag);
}

}  // namespace

void write_frames(const Scene& scene, const XmlSink& write) {
  const Geometry& geometry = scene.geometry;
  std::vector<std::string> slivers(scene.colors.size());
  std::vector<size_t> elements;
  for (size_t i = 0; i < scene.frames.size() && !scene.root().width.is_zero(); ++i) {
    const SceneFrame& frame = scene.frames[i];
    const double width = scene.to_pixels(frame.box.width);
    if (width < geometry.least_visible) continue;
    if (width >= geometry.least_element) {
      elements.push_back(i);
    } else {
      const Span span(scene, frame.box);
      slivers[frame.color] += fmt::format("M{0} {1}h{2}v{3}h-{2}z", pixels(span.left),
                                          pixels(scene.top_of_row(frame.box.depth)),
                                          pixels(span.width), pixels(geometry.row - 1));
    }
  }
  write("<g id=\"slivers\">\n");
  for (size_t color = 0; color < slivers.size(); ++color) {
    if (!slivers[color].empty())
      write(fmt::format("<path fill=\"{}\" d=\"{}\"/>\n", scene.colors[color].to_hex(),
                        slivers[color]));
  }
  write("</g>\n<g id=\"frames\">\n");
  for (const size_t index : elements) write(frame_element(scene, index));
  write("</g>\n");
}

}  // namespace flamekit
