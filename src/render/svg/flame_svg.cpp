#include "render/svg/flame_svg.h"

#include <fmt/format.h>

#include "base/text.h"
#include "render/svg/captions.h"
#include "render/svg/frame_markup.h"
#include "render/svg/script_data.h"
#include "render/svg/xml.h"
#include "render/web_assets.h"

namespace flamekit {
namespace {

// A CDATA section is shorter, but cannot hold the references that another encoding needs.
std::string code_text(std::string_view code, bool is_utf8) {
  if (is_utf8) return "<![CDATA[" + replace_all(code, "]]>", "]]]]><![CDATA[>") + "]]>";
  const std::string xml = replace_all(replace_all(code, "&", "&amp;"), "<", "&lt;");
  return with_character_references(replace_all(xml, ">", "&gt;"));
}

void write_picture(const Scene& scene, const XmlSink& write) {
  write(fmt::format("<title>{}</title>\n", xml_text(title_of(scene))));
  write(scene.look.backdrop(scene));
  write_frames(scene, write);
  write(scene.look.captions(scene));
  write(R"(<script type="application/json" id="data">)" + script_data(scene) + "</script>\n");
}

}  // namespace

void write_flame_svg(const CallTree& tree, const FlameSubject& subject, const SvgOptions& options,
                     const SvgLook& look, Output& output) {
  const Scene scene(tree, subject, options, look);
  const bool is_utf8 = scene.traits.encoding.empty();
  output.write(fmt::format(
      "<?xml version=\"1.0\" encoding=\"{2}\"?>\n"
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
      "width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\">\n",
      pixels(scene.geometry.width), pixels(scene.geometry.height()),
      is_utf8 ? "UTF-8" : scene.traits.encoding));
  write_picture(scene, [&](std::string_view xml) {
    if (is_utf8) return output.write(xml);
    output.write(with_character_references(xml));
  });
  output.write(fmt::format("<style media=\"screen\">{}</style>\n<script>{}</script>\n</svg>\n",
                           code_text(web_assets::kSvgControlsStyle, is_utf8),
                           code_text(web_assets::kSvgScript, is_utf8)));
}

}  // namespace flamekit
