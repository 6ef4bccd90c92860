#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "formats/own/flame/columns.h"
#include "formats/own/flame/layout.h"
#include "random_profile.h"
#include "support.h"

namespace flamekit::test {
namespace {

std::string spell_time(Nanoseconds time) { return time == kNoTime ? "-" : std::to_string(time); }

std::string spell_track(const Profile& profile, TrackId id) {
  const ThreadInfo track = describe(profile, id);
  return fmt::format("{}/{} {}/{} kind {}", track.process_name, track.name, spell_time(track.pid),
                     spell_time(track.tid), static_cast<int>(track.kind));
}

std::string spell_frame(const FrameInfo& frame) {
  return fmt::format("frame {} at {}:{}:{} {:x} in {} {} {:x}-{:x}+{:x} kind {}{}\n", frame.name,
                     frame.file, frame.first_line, frame.line, frame.address, frame.module,
                     frame.build_id, frame.mapping.start, frame.mapping.end,
                     frame.mapping.file_offset, static_cast<int>(frame.kind),
                     frame.inlined ? " inlined" : "");
}

std::string spell_stack(const Profile& profile, StackId stack) {
  std::vector<FrameId> frames;
  profile.stacks.copy_frames(stack, frames);
  std::string text;
  for (const FrameId frame : frames) text += fmt::format(" {}", index_of(frame));
  return text;
}

std::string spell_flow_end(const Profile& profile, const FlowEnd& end) {
  return fmt::format("[{}] {} frames{}", spell_track(profile, end.track), end.time,
                     spell_stack(profile, end.stack));
}

std::string spell_row(const Profile& profile, const SampleTable& table, size_t row) {
  std::string text = fmt::format("row kind {} [{}] {}..{} frames", static_cast<int>(table.kind),
                                 spell_track(profile, table.tracks[row]),
                                 spell_time(table.time_at(row)), spell_time(table.end_at(row)));
  text += spell_stack(profile, table.stacks[row]);
  for (size_t i = 0; i < table.metrics.size(); ++i) {
    text += fmt::format(", {} {}", profile.metrics[table.metrics[i]].name,
                        table.weights[i][row].to_string());
  }
  for (const TagInfo& tag : describe(profile, table.tags_at(row))) {
    text +=
        fmt::format(", {}={}{} kind {}", tag.name, tag.value, tag.unit, static_cast<int>(tag.kind));
  }
  return text + "\n";
}

// All that a profile holds.
std::string spell_out(const Profile& profile) {
  const auto name_of = [&](std::optional<MetricId> id) {
    return id ? profile.metrics[*id].name : "-";
  };
  const TimeRange range = profile.time_range.value_or(TimeRange{kNoTime, kNoTime});
  std::string text = fmt::format(
      "default {}, root {}, suffixes {}, {}..{}\nhad {}\n", name_of(profile.default_metric),
      static_cast<int>(profile.default_root), profile.spells_kinds, spell_time(range.first),
      spell_time(range.last), join(names_of_details(profile.details), ", "));
  for (const Metric& metric : profile.metrics) {
    text += fmt::format("metric {} in {} of '{}', count {}, baseline {}, period {}\n", metric.name,
                        metric.unit, metric.event, name_of(metric.sample_count),
                        name_of(metric.baseline), metric.period.to_string());
  }
  for (const FrameId frame : ids_of(profile.frames)) text += spell_frame(describe(profile, frame));
  for (const SampleTable& table : profile.tables) {
    for (size_t row = 0; row < table.size(); ++row) text += spell_row(profile, table, row);
  }
  for (const auto& [id, time, value] : profile.readings) {
    const CounterInfo counter = describe(profile, id);
    text += fmt::format("counter {}.{} [{}] {} {} {}\n", counter.name, counter.series,
                        spell_track(profile, counter.track), time, value.to_string(), counter.unit);
  }
  for (const Flow& flow : profile.flows) {
    text += fmt::format("flow {} from {} to {}\n", profile.strings[flow.name],
                        spell_flow_end(profile, flow.source), spell_flow_end(profile, flow.target));
  }
  return text;
}

LoadedProfile load_whole(std::string_view bytes) {
  return load(bytes, {.needs = Needs::everything()});
}

void expect_no_loss(Profile profile) {
  const std::string before = spell_out(profile);
  LoadedProfile source{std::move(profile), {{"input"}}};
  const LoadedProfile back = load_whole(write_as("flame", source));
  EXPECT_TRUE(source.diagnostics.entries().empty());
  EXPECT_TRUE(back.diagnostics.entries().empty());
  EXPECT_EQ(spell_out(back.profile), before);
}

std::string version_one() { return read_file(data_path("fixtures/flame/version1.flame")); }

// The fixture with one more section before its end.
std::string with_section(std::string_view name, std::string_view body) {
  std::string bytes = version_one();
  std::string section(name);
  append_little_endian(section, static_cast<uint32_t>(body.size()));
  return bytes.insert(bytes.rfind(flame::sections::kEnd), section.append(body));
}

std::string body_of(std::initializer_list<Int128> numbers) {
  flame::ColumnWriter body(0, 1);
  for (const Int128 number : numbers) body.number(number);
  return body.bytes();
}

std::string last_message(std::string_view bytes) {
  return load_whole(bytes).diagnostics.entries().back().message();
}

// Never change this file or these values: users have files like it.
TEST(Flame, OpensVersionOne) {
  const LoadedProfile loaded = load_whole(version_one());
  EXPECT_EQ(spell_out(loaded.profile),
            R"(default cpu, root 1, suffixes true, 1700000000000000000..1700000000000009000
had times, threads, labels, counters, lifetimes, modules, files, lines, addresses, frame kinds
metric samples in samples of 'cpu-clock', count samples, baseline -, period 0
metric cpu in ns of '', count samples, baseline -, period 1000
metric before in count of '', count -, baseline -, period 0
metric after in count of '', count -, baseline before, period 0
metric time in ns of '', count -, baseline -, period 0
metric events in events of '', count -, baseline -, period 0
metric allocated in bytes of '', count -, baseline -, period 0
frame main at app.c:10:12 400010 in /bin/app c0ffee 400000-500000+1000 kind 0
frame größe at app.h:3:4 400020 in /bin/app c0ffee 400000-500000+1000 kind 0 inlined
frame sys_read at :0:0 ffffffff81000000 in [kernel.kallsyms]  0-0+0 kind 1
frame script at :0:0 0 in   0-0+0 kind 2
frame wake at :0:0 0 in   0-0+0 kind 3
frame pool at :0:0 0 in   0-0+0 kind 4
frame major at :0:0 0 in gc  0-0+0 kind 0
frame mark at :0:0 0 in gc  0-0+0 kind 0
row kind 0 [app/worker 7/8 kind 0] 1700000000000008000..- frames 0 1 2, cpu 1000, samples 1, user=ann kind 0, size=18446744073709551615bytes kind 1
row kind 0 [/exited -/-1 kind 0] 1700000000000008010..- frames 0 3, cpu 2000, samples 2
row kind 0 [app/worker 7/8 kind 0] 1700000000000008020..- frames, cpu 1000, samples 1
row kind 0 [app/worker 7/8 kind 0] 1700000000000008030..- frames 0 1, cpu 1000, samples 1
row kind 0 [/ -/- kind 0] -..- frames 5 4, before -0.000000000001, after 9007199254740993
row kind 1 [app/worker 7/8 kind 0] 1700000000000000100..1700000000000000150 frames 6, time 30, ratio=0.5 kind 2, forced=true kind 3, ids=[1,null] kind 4
row kind 1 [app/worker 7/8 kind 0] 1700000000000000110..1700000000000000130 frames 6 7, time 20
row kind 1 [app/fetch 7/1 kind 1] 1700000000000000120..1700000000000000125 frames 6, time 5
row kind 2 [app/worker 7/8 kind 0] 1700000000000000200..- frames 6, events 1, user=ann kind 0
row kind 3 [app/worker 7/8 kind 0] 1700000000000000300..1700000000000000700 frames 0, allocated 64
row kind 3 [app/worker 7/8 kind 0] 1700000000000000310..- frames 0 1, allocated 32
counter heap.used [app/worker 7/8 kind 0] 1700000000000000000 1.5 bytes
counter heap.used [app/worker 7/8 kind 0] 1700000000000009000 -2 bytes
)");
  ASSERT_EQ(loaded.diagnostics.entries().size(), 1);
  EXPECT_EQ(loaded.diagnostics.entries().front().message(),
            "app.txt:12: samples were lost: at the start (3 in all); record again");
}

TEST(Flame, LosesNothingOfAnyProfile) {
  expect_no_loss(load_whole(version_one()).profile);
  for (uint64_t seed = 0; seed < 96 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    expect_no_loss(
        random_profile({seed, static_cast<Events>(seed % 4), static_cast<Names>(seed / 4 % 2),
                        static_cast<Weights>(seed % 3)}));
  }
}

TEST(Flame, HoldsTheEndsOfTime) {
  ProfileBuilder profile(Needs::everything());
  const TableId table = profile.table({profile.metric("time", "ns")}, RowKind::spans);
  const StackId stack = profile.stack(kEmptyStack, profile.frame({.name = "f"}));
  profile.add(table, {.stack = stack, .time = INT64_MIN + 1, .end = INT64_MAX}, Weight::limit());
  expect_no_loss(std::move(profile).finish());
}

TEST(Flame, SplitsLongTablesIntoSections) {
  ProfileBuilder profile(Needs::everything());
  const TableId table = profile.table({profile.metric("count", "count")});
  for (int64_t row = 0; row <= int64_t{flame::kMostSectionRows}; ++row) {
    const StackId stack = profile.stack(kEmptyStack, profile.frame({.name = std::to_string(row)}));
    profile.add(table, {.stack = stack, .time = row * 1000}, Weight(row));
  }
  expect_no_loss(std::move(profile).finish());
}

TEST(Flame, PassesOverWhatALaterReleaseMayAdd) {
  const std::string expected = spell_out(load_whole(version_one()).profile);
  const std::string extra_section = with_section("xtra", "anything");
  EXPECT_EQ(spell_out(load_whole(extra_section).profile), expected);
  EXPECT_TRUE(contains(last_message(extra_section), "passed over an extra from a later flamekit"));

  const LoadedProfile extra_field = load_whole(with_section("STRS", body_of({0, 0, 0, 42})));
  EXPECT_EQ(spell_out(extra_field.profile), expected);
  EXPECT_EQ(extra_field.diagnostics.entries().size(), 1);
}

TEST(Flame, RefusesALaterVersion) {
  std::string bytes = version_one();
  bytes[flame::kMagic.size()] = 2;
  EXPECT_EQ(error_of([&] { load(bytes); }),
            "input: this .flame file has version 2, and this flamekit reads up to 1; upgrade "
            "flamekit");
}

TEST(Flame, NamesDamageAndKeepsWhatCameBefore) {
  const std::string whole = version_one();
  const std::pair<std::string, std::string_view> cases[] = {
      {with_section("XTRA", ""), "a section is of no known kind"},
      {with_section("STKS", body_of({0, 0, 0, 0})), "a stack's parent does not come before it"},
      {with_section("STKS", body_of({0, 1, 0, 99})), "a number or an index is out of range"},
      {with_section("STRS", body_of({0, UINT32_MAX})), "a record is too short for its fields"},
      {with_section("STRS", std::string(20, '\xff')), "a number is too long"},
      {with_section("TAGS", body_of({0, 6, 0, 0, 0, 0, 0, 0, 0, 0})), "extends a later one"},
      {with_section("ROWS", body_of({2, 1, 5, 0, 0, 0, 0, 0, 0, 0, 0})), "an event has no name"},
      {whole + "x", "more follows the profile's end"},
      {whole.substr(0, whole.size() - 8), "the input ends in the middle of a record"}};
  for (const auto& [bytes, cause] : cases) {
    const std::string message = last_message(bytes);
    EXPECT_TRUE(message.starts_with("input, byte ") && contains(message, cause)) << message;
    EXPECT_EQ(spell_out(load_whole(bytes).profile), spell_out(load_whole(whole).profile)) << cause;
  }
}

TEST(Flame, GivesAProfileOrAnErrorWhicheverByteIsWrong) {
  const std::string whole = version_one();
  for (size_t at = 0; at < whole.size(); ++at) {
    for (const int flip : {0x01, 0x02, 0x80}) {
      std::string bytes = whole;
      bytes[at] = static_cast<char>(bytes[at] ^ flip);
      for (const std::string_view format : {"flame", "chrome-trace", "perf-script"}) {
        const auto convert = [&] {
          LoadedProfile loaded = load_whole(bytes);
          write_as(format, loaded);
        };
        ASSERT_NO_THROW(error_of(convert)) << "byte " << at << ", to " << format;
      }
    }
  }
}

}  // namespace
}  // namespace flamekit::test
