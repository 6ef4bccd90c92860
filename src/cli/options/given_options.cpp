#include "cli/options/given_options.h"

namespace flamekit::cli {
namespace {

constexpr GivenOption kSettingsByFlag[] = {
    {"--by", Setting::roots},
    {"--reverse", Setting::reverse},
    {"--zoom", Setting::zoom},
    {"--title", Setting::title},
    {"--subtitle", Setting::subtitle},
    {"--icicle", Setting::icicle},
    {"--sort", Setting::order},
    {"--flamechart", Setting::order},
    {"--theme", Setting::theme},
    {"--colors", Setting::colors},
    {"--color-rule", Setting::colors},
    {"--color-rules", Setting::colors},
    {"--width", Setting::picture_size},
    {"--font-size", Setting::picture_size},
    {"--min-width", Setting::picture_size},
    {"--nodes", Setting::graph_size},
    {"--min-share", Setting::graph_size},
    {"--annotate", Setting::annotate},
    {"--embed-source", Setting::sources},
    {"--source-root", Setting::sources},
    {"--page-events", Setting::page_events},
};

}  // namespace

GivenOptions given_options(const CommandLine& command_line, Settings among) {
  GivenOptions given;
  for (const GivenOption& option : kSettingsByFlag) {
    if (among.has(option.setting) && command_line.has(option.flag)) given.push_back(option);
  }
  return given;
}

}  // namespace flamekit::cli
