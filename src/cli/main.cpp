// Picks the command, and turns its outcome into an exit status.
#include <csignal>
#include <new>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/compat/scripts.h"
#include "io/process.h"

namespace flamekit::cli {
namespace {

struct Command {
  std::string_view name;
  int (*run)(const Arguments& arguments, Console& console);
};

constexpr Command kCommands[] = {
    {"convert", run_convert}, {"record", run_record}, {"view", run_view},      {"top", run_top},
    {"diff", run_diff},       {"info", run_info},     {"formats", run_formats}};

template <class Named>
const Named* find(std::span<const Named> candidates, std::string_view name) {
  const auto found = std::ranges::find(candidates, name, &Named::name);
  return found != candidates.end() ? &*found : nullptr;
}

int run_command(Arguments arguments, Console& console) {
  const Command* command =
      arguments.empty() ? nullptr : find<Command>(kCommands, arguments.front());
  if (command == nullptr) return run_convert(arguments, console);
  arguments.erase(arguments.begin());
  return command->run(arguments, console);
}

int run(std::string_view program, const Arguments& arguments) {
  const Script* script = find(drop_in_scripts(), base_name(program));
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
  return flamekit::cli::run(argv[0], {argv + 1, argv + argc});
}
