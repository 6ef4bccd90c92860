// Picks the command, and turns its outcome into an exit status.
#include <fmt/format.h>

#include <csignal>
#include <filesystem>
#include <new>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "compat/scripts.h"
#include "io/process.h"
#include "io/url.h"

namespace flamekit::cli {
namespace {

const compat::Script* find_script(std::string_view program) {
  const std::span<const compat::Script> scripts = compat::drop_in_scripts();
  const auto found = std::ranges::find(scripts, base_name(program), &compat::Script::name);
  return found != scripts.end() ? &*found : nullptr;
}

// Any word that is no command is an input, so these would be taken for missing files.
void answer_commands_of_perf(const std::string& word) {
  constexpr std::pair<std::string_view, std::string_view> kAnswers[] = {
      {"report",
       "`flamekit top FILE` lists the hottest functions, and `flamekit view FILE` opens "
       "the profile in a browser, or with --terminal here"},
      {"annotate",
       "`flamekit top FILE --disassemble FUNCTION` gives the cost of each instruction, and "
       "--source that of each line"},
      {"script", "`flamekit FILE --to perf-script` prints each sample"},
      {"stat",
       "flamekit samples and does not count; try `flamekit record -- COMMAND`, or `flamekit "
       "compare` for two"},
  };
  std::error_code unreadable;
  for (const auto& [command, answer] : kAnswers) {
    if (word != command || std::filesystem::exists(word, unreadable)) continue;
    throw UsageError(fmt::format("there is no command '{}'; {}", command, answer));
  }
}

int run_command(const Arguments& arguments, Console& console) {
  for (const Command* command : commands()) {
    if (arguments.empty() || arguments.front() != command->name) continue;
    return command->run({arguments.begin() + 1, arguments.end()}, console);
  }
  if (!arguments.empty()) answer_commands_of_perf(arguments.front());
  return kConvertCommand.run(arguments, console);
}

int run(std::string_view program, const Arguments& arguments) {
  const compat::Script* script = find_script(program);
  Console console(script != nullptr ? std::string(script->name) : "flamekit");
  try {
    if (script == nullptr) return run_command(arguments, console);
    script->run(arguments, console);
    return kDone;
  } catch (const ClosedPipe&) {
    return kDone;
  } catch (const UsageError& error) {
    console.error(error.what());
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    console.error("out of memory; free some, or read a part of the profile");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  return kFailed;
}

}  // namespace
}  // namespace flamekit::cli

int main(int argc, char** argv) {
  for (const int signal : flamekit::kWriteFailureSignals) (void)std::signal(signal, SIG_IGN);
  if (argc < 1) return flamekit::cli::kBadUsage;
  const flamekit::Arguments arguments(argv + 1, argv + argc);
  std::for_each(argv + 1, argv + argc, flamekit::blank_secrets_of_url);
  return flamekit::cli::run(argv[0], arguments);
}
