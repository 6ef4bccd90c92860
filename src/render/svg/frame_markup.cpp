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

// The slivers of one colour, each a short line that is as thick as a frame is high. Each is placed
// from the end of the one before, which mostly lies just under it.
class SliverPath {
 public:
  void add(const Span& span, double middle) {
    middle = std::round(middle * 10) / 10;
    const std::string down = brief(middle - y_);
    steps_.append("m").append(brief(span.left - x_)).append(down.starts_with('-') ? "" : " ");
    steps_.append(down).append("h").append(brief(span.width));
    x_ = span.left + span.width;
    y_ = middle;
  }

  const std::string& steps() const { return steps_; }

 private:
  // A number may start with its point.
  static std::string brief(double number) {
    std::string text = pixels(number);
    const size_t first_digit = text.starts_with('-') ? 1 : 0;
    if (text[first_digit] == '0' && text.size() > first_digit + 1) text.erase(first_digit, 1);
    return text;
  }

  std::string steps_;
  double x_ = 0;
  double y_ = 0;
};

}  // namespace

void write_frames(const Scene& scene, const XmlSink& write) {
  const Geometry& geometry = scene.geometry;
  const double height = geometry.row - 1;
  std::vector<SliverPath> slivers(scene.colors.size());
  std::vector<size_t> elements;
  for (size_t i = 0; i < scene.frames.size() && !scene.root().width.is_zero(); ++i) {
    const SceneFrame& frame = scene.frames[i];
    const double width = scene.to_pixels(frame.box.width);
    if (width < geometry.least_visible) continue;
    if (width >= geometry.least_element) {
      elements.push_back(i);
    } else {
      slivers[frame.color].add({scene, frame.box}, scene.top_of_row(frame.box.depth) + height / 2);
    }
  }
  write("<g id=\"slivers\">\n");
  for (size_t color = 0; color < slivers.size(); ++color) {
    if (slivers[color].steps().empty()) continue;
    write(fmt::format("<path fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" d=\"{}\"/>\n",
                      scene.colors[color].to_hex(), pixels(height), slivers[color].steps()));
  }
  write("</g>\n<g id=\"frames\">\n");
  for (const size_t index : elements) write(frame_element(scene, index));
  write("</g>\n");
}

}  // namespace flamekit
