#include "compat/flamegraph/palette_map.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.h"
#include "io/line_reader.h"
#include "io/output.h"

namespace flamekit::compat {
namespace {

constexpr const char* kPath = "palette.map";
constexpr std::string_view kArrow = "->";

}  // namespace

PaletteMap read_palette_map() {
  PaletteMap palette;
  if (!std::filesystem::exists(kPath)) return palette;
  Input input = Input::open(kPath);
  LineReader lines(input);
  while (const auto line = lines.next()) {
    if (trim(*line).empty()) continue;
    const size_t arrow = line->rfind(kArrow);  // the name may be `operator->`
    const auto color =
        arrow == kNotFound ? std::nullopt : Color::parse(trim(line->substr(arrow + kArrow.size())));
    if (!color)
      throw Error(fmt::format("{}:{}: not NAME->rgb(R,G,B); mend or remove the line", kPath,
                              lines.number()));
    palette[std::string(line->substr(0, arrow))] = *color;
  }
  return palette;
}

void write_palette_map(const PaletteMap& palette) {
  Output output = Output::open(kPath);
  for (const auto& [name, color] : palette)
    output.write(fmt::format("{}{}{}\n", name, kArrow, color.to_rgb()));
  output.finish();
}

}  // namespace flamekit::compat
