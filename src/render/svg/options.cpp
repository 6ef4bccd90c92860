#include "render/svg/options.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "render/svg/xml.h"

namespace flamekit {

LeastWidth LeastWidth::parse(std::string_view text) {
  std::string_view number = text;
  const bool is_percent = take_suffix(number, "%");
  const std::optional<Weight> amount = Weight::parse(number);
  if (!amount || amount->is_negative()) {
    throw UsageError(fmt::format("'{}' is not a width; give pixels (0.5) or a share (0.1%)", text));
  }
  return {amount->to_double(), is_percent};
}

std::string SvgOptions::text_style(std::string_view ink) const {
  constexpr std::string_view kFonts = "Helvetica,Arial,'Liberation Sans',Arimo,sans-serif";
  return fmt::format("text{{font-family:{};font-size:{}px;fill:{}}}",
                     font_family.empty() ? kFonts : font_family, pixels(font_size), ink);
}

}  // namespace flamekit
