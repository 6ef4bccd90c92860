#include "compat/collapse.h"

#include <deque>

#include "io/file.h"
#include "io/system.h"
#include "pipeline/detection.h"

namespace flamekit::compat {
namespace {

Profile profile_without_samples() {
  ProfileBuilder builder;
  builder.metric(units::kSamples, units::kSamples);
  return std::move(builder).finish();
}

void print_lines(const CallTree& tree, const folded::LineOptions& lines) {
  Output output = Output::open(std::string(kStandardStream));
  folded::write_lines(tree, lines, output);
  output.finish();
}

}  // namespace

LoadOptions script_load_options(std::string_view format) {
  return {.format = &input_format_named(format),
          .read = {.keeps_filler = true, .threads = available_cores()},
          .names = {.style = NameStyle::raw}};
}

bool warn_if_empty(Input& input, Console& console) {
  // A stream that broke before its first byte is damaged, not empty.
  if (!is_blank_input(input.head()) || input.fault()) return false;
  console.warning(input.name() +
                  ": the input is empty; check that the profiler ran and wrote something");
  return true;
}

Profile load_for_script(const std::string& path, const LoadOptions& options, Console& console) {
  Input input = Input::open(path, console.progress());
  if (warn_if_empty(input, console)) return profile_without_samples();
  LoadedProfile loaded = load_profile(input, options);
  console.clear_progress();
  console.report(loaded.diagnostics);
  return std::move(loaded.profile);
}

void print_folded(const CallTree& tree, bool two_columns) {
  print_lines(tree, {.two_columns = two_columns, .sorts_by_stack = true});
}

void shift_weights(LargeVector<Weight>& weights, int shift) {
  for (Weight& weight : weights) weight = Weight::parse(weight.to_string(), shift).value_or(weight);
}

void convert_to_milliseconds(Profile& profile) {
  constexpr int kShift = -6;
  for (SampleTable& table : profile.tables) {
    for (size_t column = 0; column < table.metrics.size(); ++column) {
      if (profile.metrics[table.metrics[column]].unit != units::kNanoseconds) continue;
      shift_weights(table.weights[column], kShift);
    }
  }
}

void collapse(Arguments paths, const LoadOptions& options, const Shaper& shape, Console& console,
              const folded::LineOptions& lines) {
  if (paths.empty()) paths.emplace_back(kStandardStream);
  std::deque<Profile> profiles;  // the tree may point into one, so they must not move
  CallTree tree;
  for (const std::string& path : paths) {
    shape(profiles.emplace_back(load_for_script(path, options, console)), tree);
  }
  print_lines(tree, lines);
}

void declare_switch(CommandLine& command_line, const std::string& name, const std::string& help,
                    bool& target) {
  command_line.flag("--" + name, help, target);
  for (const std::string prefix : {"--no-", "--no"}) {
    command_line.flag(prefix + name, "The opposite", [&target] { target = false; });
  }
}

}  // namespace flamekit::compat
