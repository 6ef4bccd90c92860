#include "cli/exploring/exploring.h"

#include "analysis/diff/difference.h"
#include "base/error.h"
#include "cli/options/filter_options.h"
#include "cli/options/given_options.h"
#include "io/shell_words.h"
#include "io/url.h"
#include "pipeline/captions.h"

namespace flamekit::cli {
namespace {

Filters parse_filters(const std::vector<GivenArgument>& arguments) {
  Filters filters;
  if (arguments.empty()) return filters;
  CommandLine command_line("flamekit view", "");
  declare_filters(command_line, filters);
  Arguments words;
  for (const GivenArgument& argument : arguments) argument.append_to(words);
  std::ignore = command_line.parse(words);
  return filters;
}

terminal::FilterVocabulary filter_vocabulary() {
  Filters unused;
  CommandLine command_line("", "");
  declare_filters(command_line, unused);
  std::vector<OptionInfo> options = command_line.options();
  std::erase_if(options, [](const OptionInfo& option) { return option.section == kFirstSection; });
  return {std::move(options), parse_filters};
}

}  // namespace

terminal::Exploration exploration_for(const ViewOptions& view, const SourceOptions& sources) {
  return {.state = {.metric = view.metric, .root = view.root, .is_reversed = view.reverse},
          .zoom = view.zoom,
          .vocabulary = filter_vocabulary(),
          .sources = {.embeds = true, .root = sources.root}};  // their text is only shown
}

terminal::Subject subject_for_terminal(LoadedProfile loaded, std::string title) {
  terminal::Subject subject{.title = std::move(title), .remarks = remarks_on(loaded)};
  subject.profile = std::make_shared<const Profile>(std::move(loaded.profile));
  subject.notes = std::move(loaded.diagnostics);
  subject.code = std::move(loaded.code);
  if (loaded.noise) subject.is_noise = std::bind_front(&FrameNoise::is_noise, loaded.noise);
  return subject;
}

std::vector<GivenArgument> given_filters(const CommandLine& command_line) {
  return command_line.given_in({"Selecting", "Reshaping"});
}

Arguments as_operands(const Arguments& inputs) {
  Arguments words;
  for (const std::string& input : inputs) {
    words.push_back(is_url(input)              ? UrlParts(input).without_secrets()
                    : input == kStandardStream ? input
                                               : as_operand(input));
  }
  return words;
}

void add_reading_options(const CommandLine& command_line, Arguments& words) {
  for (const GivenArgument& argument :
       command_line.given_in({kFirstSection, "Comparing", "Reading", "Naming", "Running"})) {
    const std::string& option = argument.option;
    const bool is_for_screen = option == "--terminal" || option == "--embed-source";
    if (!is_for_screen) argument.append_to(words);
  }
}

void explore(const terminal::Terminal& terminal, terminal::Exploration exploration,
             const terminal::CommandSource& source, Console& console) {
  terminal::Explorer explorer(std::move(exploration));
  console.clear_progress();
  {
    terminal::Screen screen(terminal);
    explorer.run(screen);
  }
  console.report(explorer.workspace().subject().notes, Severity::warning);
  print_result(terminal::command_for(explorer.workspace(), source) + "\n");
}

terminal::Terminal take_terminal(const CommandLine& command_line, Console& console) {
  for (const std::string_view option : {"--output", "--to", "--json", "--csv", "--markdown"}) {
    if (command_line.has(option)) {
      throw UsageError("--terminal writes nothing, so it does not go with " + std::string(option) +
                       "; leave one of them out");
    }
  }
  Diagnostics idle;
  report_idle_options(given_options(command_line),
                      kStackSettings + Settings{Setting::zoom, Setting::sources}, "--terminal",
                      idle);
  console.report(idle);
  return terminal::open_terminal("--terminal");
}

}  // namespace flamekit::cli
