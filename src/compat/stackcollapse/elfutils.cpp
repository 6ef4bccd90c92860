// stackcollapse-elfutils.pl: folds eu-stack's backtraces.
#include "base/text.h"
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/spelling.h"

namespace flamekit::compat {
namespace {

constexpr const char* kElfutilsHelp =
    R"(Folds the output of eu-stack: each thread is one sample.

Usage: stackcollapse-elfutils.pl [OPTIONS] [INPUT...]
With no INPUT, reads standard input.)";

struct ElfutilsOptions {
  Arguments paths;
  bool shows_pid = false;
  bool shows_tid = false;
};

// A track has one root, so the two ids travel as its words, which `add_labels` parts again.
std::string root_of(const Track& track, const ElfutilsOptions& options) {
  const auto spell = [](int64_t id) { return id == kUnknownTaskId ? "" : std::to_string(id); };
  std::vector<std::string> words;
  if (options.shows_pid) words.push_back("PID=" + spell(track.pid));
  if (options.shows_tid) words.push_back("TID=" + spell(track.tid));
  return join(words, " ");
}

void add_labels(const FrameInfo& frame, std::vector<Label>& labels) {
  if (frame.kind == FrameKind::group) {
    for (const std::string_view id : split(frame.name, " ")) labels.push_back({std::string(id)});
  } else {
    labels.push_back({folded::safe_name(frame.name.empty() ? kUnknownName : frame.name)});
  }
}

}  // namespace

void run_stackcollapse_elfutils(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-elfutils.pl", kElfutilsHelp);
  ElfutilsOptions options;
  command_line.accept_perl_spellings();
  command_line.operands("INPUT", "Output of eu-stack", options.paths);
  command_line.flag("--pid", "Start each stack with PID=n", options.shows_pid);
  command_line.flag("--tid", "Start each stack with TID=n", options.shows_tid);
  if (!command_line.parse(arguments)) return;

  const auto add_threads = [&options](const Profile& profile, CallTree& tree) {
    const auto root = [&](TrackId track) { return root_of(profile.tracks[track], options); };
    tree.add(profile, {.weights = MetricId{}, .root = root, .label = add_labels});
  };
  collapse(options.paths, script_load_options("eu-stack"), add_threads, console);
}

}  // namespace flamekit::compat
