#include "render/page/page.h"

#include <fmt/format.h>

#include "base/base64.h"
#include "formats/own/html/markers.h"
#include "render/page/extras.h"
#include "render/svg/xml.h"
#include "render/web_assets.h"

namespace flamekit {
namespace {

// The browser itself then refuses any request, whatever a profile's names say.
constexpr std::string_view kPolicy =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: "
    "blob:";

}  // namespace

// The script comes before the data, so that a page that is cut off can say so.
void write_page(const PageSubject& subject, std::string_view flame_file, const SvgOptions& look,
                Output& output) {
  constexpr std::string_view kThemes[] = {"auto", "light", "dark"};
  output.write(fmt::format(R"(<!doctype html>
<html lang="en" data-theme="{}">
<head>
<meta charset="utf-8">
{}
<meta http-equiv="Content-Security-Policy" content="{}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<link rel="icon" href="data:,">
<style>{}</style>
</head>
<body>
<div id="app"><p class="notice">Loading… If this stays, the page is damaged or scripts are off.</p></div>
<!-- The script includes Preact (Jason Miller) and dagre (Chris Pettitt), under the MIT licence. -->
<script>{}</script>
{})",
                           kThemes[static_cast<size_t>(look.theme)], html::kGeneratorTag, kPolicy,
                           xml_text(subject.title), web_assets::kViewerStyle,
                           web_assets::kViewerScript, html::kProfileTag));
  output.write(encode_base64(flame_file));
  output.write("</script>\n<script id=\"extras\" type=\"application/octet-stream\">");
  output.write(encode_base64(gzipped(page_extras(subject, look))));
  output.write("</script>\n</body>\n</html>\n");
}

}  // namespace flamekit
