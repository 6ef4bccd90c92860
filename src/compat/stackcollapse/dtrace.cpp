// stackcollapse.pl: folds DTrace's aggregations, and bcc's stacks, which are laid out alike.
#include "names/dtrace.h"
#include "analysis/roots.h"
#include "base/text.h"
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/spelling.h"
#include "formats/probes/bcc/reader.h"
#include "formats/probes/dtrace/reader.h"

namespace flamekit::compat {
namespace {

constexpr const char* kDtraceHelp =
    R"(Folds the stacks that DTrace, or bcc's profile and offcputime, printed.

Usage: stackcollapse.pl [FILE...]
With no FILE, reads standard input.)";

void read_dtrace_or_bcc(ReadContext& context) {
  const bool is_bcc = bcc::kReader.recognise(context.input.head()) != Confidence::none;
  (is_bcc ? bcc::kReader : dtrace::kReader).read(context);
}

// The script removes the arguments only of a function that has a scope.
std::string native_name(std::string_view symbol) {
  std::string name = without_arguments(without_dtrace_remnants(symbol));
  return contains(name, "::") ? name : std::string(symbol);
}

// JVM agents write `Lpkg/Outer;.run->Lpkg/Inner;.step` for an inlined call.
void label_java(std::string_view symbol, std::vector<Label>& labels) {
  std::string_view suffix;
  for (std::string_view method : split(symbol, "->")) {
    if (contains(method, "/") || contains(method, ";")) take_prefix(method, "L");
    labels.push_back({.name = folded::safe_name(method).append(suffix)});
    suffix = folded::kind_suffix(FrameKind::user, /*inlined=*/true);
  }
}

void label_dtrace_frame(const FrameInfo& frame, std::vector<Label>& labels) {
  std::string_view symbol = without_offset(frame.name);
  if (frame.kind == FrameKind::group) {
    labels.push_back({.name = folded::safe_name(frame.name)});
  } else if (const std::string module = std::string(frame.module) + '`';
             take_prefix(symbol, module)) {
    labels.push_back({.name = folded::safe_name(module + native_name(symbol))});
  } else if (contains(symbol, "operator->")) {
    labels.push_back({.name = folded::safe_name(native_name(symbol))});
  } else {
    label_java(native_name(symbol), labels);
  }
}

void add_dtrace_stacks(const Profile& profile, CallTree& tree) {
  tree.add(profile, {.weights = profile.default_metric,
                     .root = root_namer(profile, RootBy::name),
                     .label = label_dtrace_frame});
}

}  // namespace

void run_stackcollapse_dtrace(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse.pl", kDtraceHelp);
  Arguments paths;
  command_line.operands("FILE", "DTrace's or bcc's output", paths);
  if (!command_line.parse(arguments)) return;

  const Reader reader{.read = read_dtrace_or_bcc};
  const InputFormat either{"dtrace or bcc", "", reader};
  LoadOptions options = script_load_options("dtrace");
  options.format = &either;
  options.read.unit = units::kCount;  // microseconds stay as they are
  collapse(paths, options, add_dtrace_stacks, console);
}

}  // namespace flamekit::compat
