#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/commands/completions.h"
#include "cli/commands/manual.h"
#include "compat/scripts.h"

namespace flamekit::cli {
namespace {

std::string list_scripts() {
  std::string names;
  for (const compat::Script& script : compat::drop_in_scripts()) names.append(script.name) += '\n';
  return names;
}

int run_generate(CommandLine& command_line, const Arguments& arguments, Console& /*console*/) {
  constexpr std::pair<std::string_view, std::string (*)()> kTexts[] = {{"man", manual_page},
                                                                       {"bash", bash_completion},
                                                                       {"zsh", zsh_completion},
                                                                       {"fish", fish_completion},
                                                                       {"scripts", list_scripts}};
  Arguments wanted;
  command_line.operands("WHAT", "What to print", wanted);
  if (!command_line.parse(arguments)) return kDone;
  for (const auto& [name, text] : kTexts) {
    if (wanted.size() != 1 || wanted.front() != name) continue;
    print_result(text());
    return kDone;
  }
  throw UsageError("generate takes one of: man, bash, zsh, fish, scripts");
}

}  // namespace

const Command kGenerateCommand{.name = "generate",
                               .summary = "Prints what an installation adds to the binary.",
                               .examples = R"(
  flamekit generate man                     the manual page
  flamekit generate bash                    completions; also zsh and fish
  flamekit generate scripts                 the names of the drop-in links)",
                               .usage = "man|bash|zsh|fish|scripts",
                               .body = run_generate};

}  // namespace flamekit::cli
