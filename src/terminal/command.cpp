#include "terminal/command.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/unicode.h"
#include "io/shell_words.h"
#include "terminal/actions.h"
#include "terminal/views/flame_grid.h"

namespace flamekit::terminal {
namespace {

// A word with control characters goes in `$'…'`, as their codes.
std::string printable_for_shell(const std::string& word) {
  if (printable(word) == word) return for_shell({word});
  std::string quoted = "$'";
  for (const char c : word) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '\'' && c != '\\';
    quoted += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return quoted + "'";
}

std::vector<GivenArgument> picture_options(Workspace& workspace) {
  constexpr const char* kRoots[] = {"none", "name", "process", "thread"};
  const State& state = workspace.state();
  const CallTree& tree = workspace.figures().tree();
  std::vector<GivenArgument> options;
  if (state.root) options.push_back({"--by", kRoots[static_cast<size_t>(*state.root)]});
  if (state.is_reversed) options.push_back({"--reverse"});
  const FlameGrid grid(tree, follow(tree, state.zoom), state.sibling_order, state.is_reversed, 1);
  std::vector<std::string> names;
  for (const Label& label : grid.path_of(grid.zoom()))
    names.push_back(replace_all(label.name, ";", ":"));
  if (!names.empty()) options.push_back({"--zoom", join(names, ";")});
  if (state.sibling_order == SiblingOrder::weight) options.push_back({"--sort", "weight"});
  options.push_back({"--icicle"});
  options.push_back({"-o", workspace.figures().baseline() ? "diff.svg" : "flame.svg"});
  return options;
}

std::vector<GivenArgument> table_options(const State& state) {
  switch (state.view) {
    case ViewKind::calls: return {{"--calls", exactly(state.subject)}};
    case ViewKind::source: return {{"--source", exactly(state.subject)}, {"--embed-source"}};
    case ViewKind::instructions: return {{"--disassemble", exactly(state.subject)}};
    default: break;
  }
  if (state.function_order == FunctionOrder::self) return {};
  return {{"--sort", state.function_order == FunctionOrder::total ? "total" : "name"}};
}

}  // namespace

std::string command_for(Workspace& workspace, const CommandSource& source) {
  const State& state = workspace.state();
  const bool is_picture = state.view == ViewKind::flames;
  std::vector<std::string> words{"flamekit"};
  if (source.is_diff || !is_picture) words.emplace_back(source.is_diff ? "diff" : "top");
  words.insert(words.end(), source.words.begin(), source.words.end());

  std::vector<GivenArgument> options = state.filters;
  const std::string& metric = workspace.figures().view().metric;
  if (!metric.empty() && !source.is_diff) options.insert(options.begin(), {"--metric", metric});
  if (is_picture || !source.is_diff) {
    std::ranges::move(is_picture ? picture_options(workspace) : table_options(state),
                      std::back_inserter(options));
  }
  for (const GivenArgument& option : options) option.append_to(words);
  for (std::string& word : words) word = printable_for_shell(word);
  return join(words, " ");
}

}  // namespace flamekit::terminal
