#include "cli/options/picture_options.h"

#include "io/input.h"

namespace flamekit::cli {

PictureOptions::PictureOptions(CommandLine& command_line) {
  command_line.section("Drawing");
  command_line.option("--title", "TEXT", "The heading (default: the input's name)", title_);
  command_line.option("--subtitle", "TEXT", "A line below it", svg_.subtitle);
  command_line.flag("--icicle", "Put the root at the top", svg_.icicle);
  command_line.choice<SiblingOrder>("--sort", "Siblings' order",
                                    {{"name", SiblingOrder::name},
                                     {"weight", SiblingOrder::weight},
                                     {"time", SiblingOrder::time}},
                                    svg_.order);
  command_line.flag("--flamechart", "The same as --sort time",
                    [this] { svg_.order = SiblingOrder::time; });
  command_line.choice<Theme>(
      "--theme", "Page colours",
      {{"auto", Theme::automatic}, {"light", Theme::light}, {"dark", Theme::dark}}, svg_.theme);
  command_line.option("--colors", "PALETTE", "hot, mem, io, java, js, bitcoin and more", palette_);
  const std::vector<std::string_view> palettes = palette_names();
  command_line.suggest({palettes.begin(), palettes.end()});
  command_line.option("--color-rule", "RULE", "Such as module:libssl=blue or 'name:^app::=#7ac074'",
                      [this](const std::string& rule) { svg_.colors.add(rule, "--color-rule"); });
  command_line.option(
      "--color-rules", "FILE", "A file of such rules, one on each line",
      [this](const std::string& path) { svg_.colors.add(Input::open(path).read_all(), path); });
  command_line.number("--width", "Pixels across (default: the browser's window)", {200, 100'000},
                      [this](double pixels) { svg_.width = static_cast<int>(pixels); });
  command_line.number("--font-size", "Pixels; the frames' height follows (default: 12)", {4, 72},
                      [this](double pixels) {
                        svg_.font_size = pixels;
                        svg_.frame_height = static_cast<int>(pixels * 1.5);
                      });
  command_line.option(
      "--min-width", "WIDTH", "Leave out narrower frames: pixels, or N%",
      [this](const std::string& text) { svg_.least_width = LeastWidth::parse(text); });
  command_line.number("--nodes", "The most functions in a call graph (default: 48)", {1, 1e6},
                      [this](double nodes) { graph_.most_nodes = static_cast<size_t>(nodes); });
  command_line.percentage("--min-share", "Leave smaller ones out of it (default: 0.5%)",
                          graph_.least_share);
}

SvgOptions PictureOptions::svg() const {
  SvgOptions svg = svg_;
  if (!palette_.empty()) svg.colors.add_palette(palette_);
  return svg;
}

}  // namespace flamekit::cli
