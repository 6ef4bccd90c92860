// difffolded.pl: joins two files of folded stacks into one with two weights on each line.
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/lines.h"
#include "model/stack_mapper.h"

namespace flamekit::compat {
namespace {

constexpr const char* kDifffoldedHelp = R"(Lists each stack of two profiles with its weight in both.

Usage: difffolded.pl [-ns] BEFORE AFTER | flamegraph.pl > diff.svg)";

// `jit_0x7f3a` becomes `jit_0x...`.
std::string without_addresses(std::string_view name) {
  std::string result;
  while (!name.empty()) {
    if (name.size() > 2 && name.starts_with("0x") && is_hex(name[2])) {
      result += "0x...";
      name = {std::find_if_not(name.begin() + 2, name.end(), is_hex), name.end()};
    } else {
      result += name.front();
      name.remove_prefix(1);
    }
  }
  return result;
}

Labeler diff_labeler(bool hides_addresses) {
  const Labeler spell = folded::labeler(/*with_kind_suffixes=*/true);
  return [=](const FrameInfo& frame, std::vector<Label>& labels) {
    spell(frame, labels);
    if (hides_addresses) labels.back().name = without_addresses(labels.back().name);
  };
}

// Scales `profile` to weigh `total`. Each line of output is rounded toward zero once, so stacks
// with the same labels are added up first.
Profile scaled_to(Weight total, const Profile& profile, const Labeler& label) {
  const CallTree tree(profile, {.weights = MetricId{}, .label = label});
  const TreeRows& rows = tree.rows();
  LargeIdVector<StackId, Weight> sums(tree.stacks().size());
  for (size_t row = 0; row < rows.size(); ++row) sums[rows.stacks[row]] += rows.weights[row];

  ProfileBuilder scaled;
  const TableId table = scaled.table({scaled.metric(units::kCount, units::kCount)});
  IdVector<FrameId, FrameId> frames;
  for (const Label& shown : tree.labels()) frames.add(scaled.frame({.name = shown.name}));
  StackMapper stacks(tree.stacks());
  const auto step = [&](StackId parent, FrameId frame) {
    return scaled.stack(parent, frames[frame]);
  };
  const double old_total = profile.total(MetricId{}).to_double();
  for (const StackId stack : ids_of(sums)) {
    if (sums[stack].is_zero()) continue;
    // Dividing last keeps a whole result from falling just short, and then losing one.
    const double weight = std::trunc(sums[stack].to_double() * total.to_double() / old_total);
    scaled.add(table, {.stack = stacks.map(stack, step)}, Weight::from_double(weight));
  }
  return std::move(scaled).finish();
}

}  // namespace

void run_difffolded(const Arguments& arguments, Console& console) {
  CommandLine command_line("difffolded.pl", kDifffoldedHelp);
  Arguments paths;
  bool normalizes = false;
  bool hides_addresses = false;
  command_line.operands("FOLDED", "Folded stacks, before and after", paths);
  command_line.flag("-n", "Scale BEFORE to the total of AFTER", normalizes);
  command_line.flag("-s", "Hide hexadecimal addresses, so that their frames match",
                    hides_addresses);
  if (!command_line.parse(arguments)) return;
  if (paths.size() != 2) {
    throw UsageError("name two files of folded stacks, BEFORE and AFTER; see difffolded.pl --help");
  }

  const LoadOptions options = script_load_options("folded");
  Profile before = load_for_script(paths[0], options, console);
  const Profile after = load_for_script(paths[1], options, console);
  const Labeler label = diff_labeler(hides_addresses);
  const Weight total_before = before.total(MetricId{});
  const Weight total_after = after.total(MetricId{});
  if (normalizes && total_before != total_after && !total_before.is_zero()) {
    before = scaled_to(total_after, before, label);
  }

  CallTree tree(after, {.weights = MetricId{}, .label = label});
  tree.add(before, {.baseline = MetricId{}, .label = label});
  print_folded(tree, /*two_columns=*/true);
}

}  // namespace flamekit::compat
