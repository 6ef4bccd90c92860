// What the `perf script` fixtures cannot show in folded output. The blanks are perf's own, and
// carry meaning.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "formats/perf/perf_script/heading.h"
#include "support.h"

namespace flamekit::perf_script {
namespace {

// `command|pid|tid|time|period|event`, with an absent field empty.
std::string fields_of(std::string_view line) {
  const Heading heading = parse_heading(line, true);
  const auto shown = [](int64_t value, int64_t absent) {
    return value == absent ? "" : std::to_string(value);
  };
  return fmt::format("{}|{}|{}|{}|{}|{}", heading.command, shown(heading.pid, kUnknownTaskId),
                     shown(heading.tid, kUnknownTaskId), shown(heading.time, kNoTime),
                     heading.period ? heading.period->to_string() : "", heading.event);
}

TEST(PerfHeading, IsReadWithAnyChoiceOfFields) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {"Mixer 1  4100/4102  [003]     2.000001:     250000 cpu-clock: ",
       "Mixer 1|4100|4102|2000001000|250000|cpu-clock"},
      {"app    -1/-1    [000]     2.000000007: cpu_core/cycles/P: ",
       "app|-1|-1|2000000007||cpu_core/cycles/P"},
      {"Mixer 1     2.000001: ", "Mixer 1|||2000001000||"},
      {"Mixer 1     7 ", "Mixer 1||7|||"},
      {"Mixer 1    4000000 ", "Mixer 1||||4000000|"},
      {"[IO 3] 10263 cycles:ppp: ", "[IO 3]||10263|||cycles:ppp"},
      {"tmux: server 10262 cpu-clock: ", "tmux: server||10262|||cpu-clock"},
      {"tmux: server PERF_RECORD_COMM: tmux: server:10/12", "tmux: server|||||PERF_RECORD_COMM"},
      {"app 10260 sched:sched_switch: prev_comm=app", "app||10260|||sched:sched_switch"},
      {"   4000000 cpu-clock: ", "||||4000000|cpu-clock"},
      // -L
      {" Mixer 1 10287   3     2.000001: ", "Mixer 1||10287|2000001000||"},
      // misc and tod
      {"Mixer 1 U         2.000001: ", "Mixer 1|||2000001000||"},
      {"K     cpu-clock: ", "|||||cpu-clock"},
      {"Plan K 10260 ", "Plan K||10260|||"},
      {"app 10287 [000] U     2026-12-25 07:03:22.117521    4000000 cpu-clock: ",
       "app||10287||4000000|cpu-clock"},
      // Without call chains
      {"              dd      5574fb381290 mix", "dd|||||"},
      {"              dd 10261    4000000                0     5574fb381290 mix",
       "dd||10261||4000000|"},
      {"             app 10260  ABI:2    AX:0xba885 ", "app||10260|||"},
  };
  for (const auto& [line, expected] : kCases) EXPECT_EQ(fields_of(line), expected) << line;
}

TEST(PerfHeading, TakesNumbersForTheCommandInAFileWithoutThreadIds) {
  EXPECT_EQ(parse_heading("pool 4711 cpu-clock: ", false).command, "pool 4711");
  EXPECT_EQ(parse_heading("           12345 cpu-clock:      5574fb381290", false).command, "12345");
}

TEST(PerfScript, LeavesOutASampleThatLostItsRoot) {
  LoadedProfile loaded = test::load(
      "app  4100     1.000000:       1000 cycles: \n\t1290 mix (/app)\n\t11af main (/app)\n\n"
      "app  4100     1.001000:       1000 cycles: \n\t1290 mix (/app)\n\t11af ma");
  EXPECT_EQ(test::write_as("folded", loaded), "app;main;mix 1000\n");
  ASSERT_EQ(loaded.diagnostics.entries().size(), 1U);
  EXPECT_EQ(loaded.diagnostics.entries().front().reason.code, "cut-off");
  EXPECT_EQ(loaded.diagnostics.entries().front().first_place.position, 7U);
}

TEST(PerfScript, KnowsEachFramesKindAndPlace) {
  const LoadedProfile loaded = test::load(
      "app  4100     1.000000: cycles: \n"
      "\tffffffff81001234 schedule+0x7 ([kernel.kallsyms])\n"
      "\t    7f0000001290 Cart::total (/tmp/perf-4100.map)\n"
      "\t            1290 add+0x1d\n"
      "  demo.cpp:6 (inlined)\n\n",
      {.needs = {.locations = true}});
  const Profile& profile = loaded.profile;
  std::vector<FrameId> frames;
  profile.stacks.copy_frames(profile.tables[TableId{}].stacks.front(), frames);
  ASSERT_EQ(frames.size(), 3U);

  const FrameInfo root = describe(profile, frames[0]);
  EXPECT_EQ(std::tie(root.name, root.file, root.line, root.address, root.inlined),
            std::tuple("add", "demo.cpp", 6U, 0x1290U, true));
  EXPECT_EQ(describe(profile, frames[1]).kind, FrameKind::jit);
  EXPECT_EQ(describe(profile, frames[2]).kind, FrameKind::kernel);
}

TEST(PerfReport, RefusesLayoutsThatItWouldMisread) {
  const auto refusal = [](std::string_view text) {
    return test::error_of([&] { test::load(text); });
  };
  EXPECT_TRUE(refusal("# Samples: 2  of events 'anon group { a, b }'\n# Overhead  Command\n")
                  .ends_with("--no-group"));
  EXPECT_TRUE(refusal("# Overhead  Command / Symbol\n").ends_with("--hierarchy"));
}

}  // namespace
}  // namespace flamekit::perf_script
