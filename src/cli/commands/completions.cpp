#include "cli/commands/completions.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/commands/commands.h"

namespace flamekit::cli {
namespace {

// Where nothing is offered, bash falls back on the names of files.
constexpr std::string_view kBashScript = R"sh(_flamekit() {{
  local word=$2 command=convert options values
  case ${{COMP_WORDS[1]}} in {0}) command=${{COMP_WORDS[1]}} ;; esac
  case $command in
{1}  esac
  if [[ -z $values ]]; then
    if [[ $word == -* ]]; then values=$options; elif ((COMP_CWORD == 1)); then values="{2}"; fi
  fi
  COMPREPLY=($(compgen -W "$values" -- "$word"))
  local IFS=$'\n'
  [[ $COMP_CWORD -ne 1 || $word == -* ]] || COMPREPLY+=($(compgen -f -- "$word"))
}}
complete -o default -o filenames -F _flamekit flamekit
)sh";

constexpr std::string_view kZshScript = R"sh(#compdef flamekit
local command=convert
if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
  compadd {2}
elif [[ $words[2] == ({0}) ]]; then
  command=$words[2]
  shift words
  ((CURRENT--))
fi
case $command in
{1}esac
)sh";

std::string command_names(std::string_view separator) {
  std::vector<std::string_view> names;
  for (const Command* command : commands()) names.push_back(command->name);
  return join(names, separator);
}

std::string script_for_all_commands(std::string_view script,
                                    std::string (*branch)(const Command&)) {
  std::string branches;
  for (const Command* command : commands()) branches += branch(*command);
  return fmt::format(fmt::runtime(script), command_names("|"), branches, command_names(" "));
}

std::string bash_branch(const Command& command) {
  std::vector<std::string> names;
  std::string values;
  for (const OptionInfo& option : command.options()) {
    names.push_back(option.names.back());
    if (option.values.empty()) continue;
    values += fmt::format("        {}) values=\"{}\" ;;\n", join(option.names, "|"),
                          join(option.values, " "));
  }
  return fmt::format("    {})\n      options=\"{}\"\n      case $3 in\n{}      esac\n      ;;\n",
                     command.name, join(names, " "), values);
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != kNotFound) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string zsh_branch(const Command& command) {
  std::string branch = fmt::format("  {}) _arguments -S \\\n", command.name);
  for (const OptionInfo& option : command.options()) {
    std::string value;
    if (!option.value_name.empty()) {
      const std::string words = option.values.empty() ? " " : "(" + join(option.values, " ") + ")";
      value = fmt::format(":{}:{}", option.value_name, option.takes_path() ? "_files" : words);
    }
    const std::string help = replace_all(with_backslashes(option.help, "\\[]:"), "'", "'\\''");
    for (const std::string& name : option.names) {
      branch += fmt::format("    '*{}[{}]{}' \\\n", name, help, value);
    }
  }
  return branch + "    '*:input:_files' ;;\n";
}

std::string fish_line(std::string_view condition, const OptionInfo& option) {
  std::string line = fmt::format("complete -c flamekit -n '{}'", condition);
  for (std::string_view name : option.names) {
    line += take_prefix(name, "--") ? fmt::format(" -l {}", name) : fmt::format(" -s {}", name[1]);
  }
  if (!option.value_name.empty()) line += option.takes_path() ? " -r" : " -x";
  if (!option.values.empty()) line += fmt::format(" -a '{}'", join(option.values, " "));
  return line + fmt::format(" -d '{}'\n", with_backslashes(option.help, "\\'"));
}

}  // namespace

std::string bash_completion() { return script_for_all_commands(kBashScript, bash_branch); }

std::string zsh_completion() { return script_for_all_commands(kZshScript, zsh_branch); }

std::string fish_completion() {
  std::string script;
  for (const Command* command : commands()) {
    script += fmt::format("complete -c flamekit -n __fish_use_subcommand -a {} -d '{}'\n",
                          command->name, with_backslashes(command->summary, "\\'"));
    std::string condition = fmt::format("__fish_seen_subcommand_from {}", command->name);
    if (command == &kConvertCommand) {
      condition += "; or not __fish_seen_subcommand_from " + command_names(" ");
    }
    for (const OptionInfo& option : command->options()) script += fish_line(condition, option);
  }
  return script;
}

}  // namespace flamekit::cli
