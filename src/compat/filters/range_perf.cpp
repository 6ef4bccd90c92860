// range-perf.pl: the part of `perf script` text between two times.
#include "base/error.h"
#include "compat/filters/perf_lines.h"
#include "compat/scripts.h"
#include "io/file.h"
#include "io/output.h"

namespace flamekit::compat {
namespace {

constexpr const char* kRangeHelp =
    R"(Keeps the samples of perf script between two times, in seconds from the first sample.

Usage: perf script | range-perf.pl [OPTIONS] FROM TO > part.txt)";

Nanoseconds read_bound(const std::string& text) {
  const std::optional<Nanoseconds> time = parse_seconds(text);
  if (!time) throw UsageError("'" + text + "' is not a number of seconds; give one such as 0.5");
  return *time;
}

}  // namespace

void run_range_perf(const Arguments& arguments, Console& console) {
  CommandLine command_line("range-perf.pl", kRangeHelp);
  Arguments bounds;
  bool counts_from_zero = false;
  bool counts_from_whole_second = false;
  command_line.accept_perl_spellings();
  command_line.operands("SECONDS", "From and to; both ends are included", bounds);
  command_line.flag("--timeraw", "Use the times as perf prints them", counts_from_zero);
  command_line.flag("--timezerosecs", "Count from the first sample's whole second",
                    counts_from_whole_second);
  if (!command_line.parse(arguments)) return;
  if (bounds.size() != 2) throw UsageError("give two times in seconds, as in: range-perf.pl 10 20");
  const Nanoseconds from = read_bound(bounds[0]);
  const Nanoseconds to = read_bound(bounds[1]);

  constexpr Nanoseconds kSecond = 1'000'000'000;
  std::optional<Nanoseconds> origin;
  bool is_inside = false;
  Output output = Output::open(std::string(kStandardStream));
  for_each_perf_line(std::string(kStandardStream), console, [&](const PerfLine& line) {
    if (line.parts.kind == perf_script::LineKind::heading) {
      const Nanoseconds time = line.parts.heading.time;
      if (time == kNoTime) throw Error("the samples have no times; run perf script -F +time");
      if (!origin) {
        origin = counts_from_whole_second ? time - time % kSecond : counts_from_zero ? 0 : time;
      }
      // perf prints in time order, so there is no need to wait for the rest.
      if (time - *origin > to) return false;
      is_inside |= time - *origin >= from;
    }
    if (is_inside && line.parts.kind != perf_script::LineKind::comment) {
      output.write(line.text);
      output.write("\n");
    }
    return true;
  });
  output.finish();
}

}  // namespace flamekit::compat
