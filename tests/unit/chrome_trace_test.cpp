#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "formats/shared/json/microseconds.h"
#include "support.h"

namespace flamekit::test {
namespace {

class ChromeTrace : public testing::Test {
 protected:
  static std::string folded(std::string_view json, const ViewOptions& view = {}) {
    LoadedProfile loaded = load(json);
    return write_as("folded", loaded, view);
  }

  static std::string rewritten(std::string_view bytes, const ViewOptions& view = {}) {
    LoadedProfile loaded = load(bytes, {.needs = {.timeline = true, .files = true, .tags = true}});
    return write_as("chrome-trace", loaded, view);
  }

  // Each as `code*count`, with `@offset` if it has a place.
  static std::string reports(std::string_view json, const ReadOptions& options = {}) {
    std::vector<std::string> all;
    const LoadedProfile loaded = load(json, {.read = options});
    for (const Diagnostic& entry : loaded.diagnostics.entries()) {
      all.push_back(std::string(entry.reason.code) + "*" + std::to_string(entry.count));
      if (entry.first_place.kind == Place::Kind::byte) {
        all.back() += "@" + std::to_string(entry.first_place.position);
      }
    }
    return join(all, " ");
  }
};

TEST_F(ChromeTrace, KeepsEveryNanosecondOfATime) {
  for (const Nanoseconds time : {INT64_MAX, -INT64_MAX, Nanoseconds{1'760'000'000'000'000'130},
                                 Nanoseconds{0}, Nanoseconds{-1}, Nanoseconds{1050}}) {
    EXPECT_EQ(parse_microseconds(format_microseconds(time)), time);
  }
  EXPECT_EQ(format_microseconds(1050), "1.05");
  EXPECT_EQ(parse_microseconds("1.5e3"), 1'500'000);
  EXPECT_EQ(parse_microseconds("0.0016"), 2);
  for (const char* bad : {"", ".", "1x", "9223372036854775.808", "18446744073709552"}) {
    EXPECT_EQ(parse_microseconds(bad), kNoTime) << bad;
  }
}

TEST_F(ChromeTrace, ClosesASpanWithoutDurationAtTheLastEvent) {
  const std::string json = R"([
{"ph":"B","name":"loop","ts":0},{"ph":"E","ts":1},
{"ph":"X","name":"task","ts":2},{"ph":"X","name":"step","ts":3,"dur":-1},
{"ph":"B","name":"work","ts":4},{"ph":"E","ts":9}])";
  EXPECT_EQ(folded(json), "loop 1000\ntask 1000\ntask;step 1000\ntask;step;work 5000\n");
  EXPECT_EQ(reports(json), "unfinished-span*2");
}

TEST_F(ChromeTrace, NestsAsynchronousSpansOnlyWithinAnOperation) {
  const std::string json = R"([
{"ph":"b","name":"fetch","cat":"net","id":1,"pid":1,"ts":0},
{"ph":"b","name":"fetch","cat":"net","id":2,"pid":1,"ts":1},
{"ph":"b","name":"dns","cat":"net","id":1,"pid":1,"ts":2},
{"ph":"e","cat":"net","id":1,"pid":1,"ts":4},
{"ph":"b","name":"body","cat":"net","id":1,"pid":1,"ts":5},
{"ph":"e","name":"fetch","cat":"net","id":1,"pid":2,"ts":10},
{"ph":"e","name":"fetch","cat":"net","id":2,"pid":1,"ts":21},
{"ph":"e","name":"body","cat":"net","id":1,"pid":1,"ts":45},
{"ph":"S","name":"input","id2":{"local":"0x1"},"pid":1,"ts":0},
{"ph":"F","name":"input","id2":{"local":"0x1"},"pid":2,"ts":3},
{"ph":"F","name":"input","id2":{"local":"0x1"},"pid":1,"ts":7},
{"ph":"X","name":"main","pid":1,"tid":1,"ts":0,"dur":50}])";
  const std::string expected = "body 40000\nfetch 28000\nfetch;dns 2000\ninput 7000\n";
  EXPECT_EQ(folded(json), "main 50000\n");
  EXPECT_EQ(folded(json, {"async-time"}), expected);
  EXPECT_EQ(reports(json), "stray-end*1");
  EXPECT_EQ(folded(rewritten(json), {"async-time"}), expected);
}

TEST_F(ChromeTrace, ReusesTheTracksOfAsynchronousWork) {
  std::string json = "[";
  for (int i = 0; i < 100; ++i) {
    const std::string rest = R"(","name":"io","id":)" + std::to_string(i) + R"(,"ts":)";
    json += R"({"ph":"b)" + rest + std::to_string(i) + "},";
    json += R"({"ph":"e)" + rest + std::to_string(i + 3) + "},";
  }
  EXPECT_EQ(folded(json, {.root = RootBy::thread}),
            "io (1);io 102000\nio (2);io 99000\nio (3);io 99000\n");
}

TEST_F(ChromeTrace, JoinsChunksInTimeOrderOnTheSampledThread) {
  const std::string json = R"([
{"ph":"P","name":"ProfileChunk","id":"0x1","pid":1,"tid":9,"ts":90,"args":{"data":{
 "cpuProfile":{"samples":[2]},"timeDeltas":[30],"endTime":55}}},
{"ph":"P","name":"ProfileChunk","id":"0x1","pid":1,"tid":9,"ts":50,"args":{"data":{"cpuProfile":{
 "nodes":[{"id":1,"callFrame":{"functionName":"a"}},
          {"id":2,"parent":1,"callFrame":{"functionName":"b"}}],"samples":[1]},"timeDeltas":[10]}}},
{"ph":"P","name":"Profile","id":"0x1","pid":1,"tid":2,"ts":9,"args":{"data":{"startTime":10}}}])";
  EXPECT_EQ(folded(json, {.root = RootBy::thread}), "thread 2;a 30000\nthread 2;a;b 5000\n");
}

TEST_F(ChromeTrace, PrefersTheWeightsThatSamplesState) {
  EXPECT_EQ(folded(R"({"stackFrames":{"a":{"name":"f"}},
"samples":[{"ts":1,"sf":"a","weight":700},{"ts":2,"weight":5}]})"),
            "[no stack] 5\nf 700\n");
}

TEST_F(ChromeTrace, TakesNamesForIdsAndEventsWithoutBrackets) {
  const std::string json = R"({"ph":"X","name":"a","pid":"GPU","tid":"stream 7","ts":0,"dur":2}
{"ph":"X","name":"b","pid":"GPU","tid":"stream 8","ts":1,"dur":4}
)";
  EXPECT_EQ(folded(json, {.root = RootBy::thread}), "stream 7;a 2000\nstream 8;b 4000\n");
  EXPECT_EQ(reports(json), "");
}

TEST_F(ChromeTrace, NamesEachFaultAndReadsOnAtAnyBlockSize) {
  const std::string json = R"([{"ph":"X","name":"a","ts":0,"dur":1},
{"ph":"X","name":"torn",ts":0,"dur":1},
{"ph":"X","name":"b","ts":2,"dur":2},
{"ph":"X","name":"when?","ts":null},
{"ph":"Z","ts":1},
{"ph":"C","name":"heap","ts":1,"args":{"used":"much"}},
{"ph":"X","name":"c","ts":5,"dur":3)";
  const auto at = [&](std::string_view text) { return std::to_string(json.find(text)); };
  const std::string expected = "damaged*1@" + at(R"(ts":0,"dur":1},
{"ph":"X","name":"b")") + " no-timestamp*1@" +
                               at(R"({"ph":"X","name":"when)") + " unknown-phase*1@" +
                               at(R"({"ph":"Z")") + " bad-counter*1@" + at(R"({"ph":"C")") +
                               " cut-off*1@" + std::to_string(json.size());
  EXPECT_EQ(folded(json), "a 1000\nb 2000\n");
  for (size_t size = 1; size <= json.size(); ++size) {
    ASSERT_EQ(reports(json, {.threads = 2, .block_bytes = size}), expected) << size;
  }
}

// The last bytes of a text are never read the quick way, so spaces after it make the difference.
TEST_F(ChromeTrace, ReadsAMemberAlikeWhetherOrNotItIsPlain) {
  const auto read = [](const std::string& json) {
    std::string result;
    const std::string error = error_of([&] { result = rewritten(json) + reports(json); });
    return result + error;
  };
  for (const std::string key :
       {"ts", "dur", "pid", "tid", "name", "cat", "ph", "args", "tts", "s", "tsx"}) {
    for (const std::string value : {"0",
                                    "007",
                                    "-1",
                                    "12345678",
                                    "123456789",
                                    "1.5",
                                    "1.25",
                                    "1.125",
                                    "1.0625",
                                    "1.",
                                    "1e3",
                                    "9223372036854775",
                                    "9999999999999999",
                                    "12345678901234567",
                                    " 5",
                                    "5 ",
                                    "null",
                                    "{}",
                                    "{ }",
                                    R"("")",
                                    R"("X")",
                                    R"("7")",
                                    R"("a\"b")"}) {
      const std::string json =
          fmt::format(R"([{{"ph":"X","name":"a","ts":3,"dur":4,"{}":{}}}])", key, value);
      ASSERT_EQ(read(json + std::string(100, ' ')), read(json)) << json;
    }
  }
}

TEST_F(ChromeTrace, WarnsOfAFileThatIsTooLargeForItsViewer) {
  const OutputFormat& usual = output_format_named("chrome-trace");
  const auto warnings = [&](uint64_t limit) {
    Writer writer = usual.writer;
    writer.most_viewable_bytes = limit;
    std::string text;
    Output output = Output::to_string(text);
    const Diagnostics notes =
        write_profile(load("a;b 1\n"), {.name = usual.name, .writer = writer}, {}, output);
    return std::ranges::count(notes.entries(), "too-large-to-view",
                              [](const Diagnostic& entry) { return entry.reason.code; });
  };
  EXPECT_EQ(usual.writer.most_viewable_bytes, 536'870'888U);
  EXPECT_EQ(warnings(usual.writer.most_viewable_bytes), 0);
  EXPECT_EQ(warnings(100), 1);
}

TEST_F(ChromeTrace, SaysWhatItPassesOver) {
  EXPECT_EQ(reports(R"({"traceEvents":[{"ph":"N","id":1,"ts":1},{"ph":"O"},{"ph":"i","ts":1}],)"
                    R"("systemTraceEvents":"# tracer: nop"})"),
            "unweighed-events*2@16 system-trace*1@91");
}

TEST_F(ChromeTrace, FindsNoEventsInArgumentsWhereverBlocksAreCut) {
  const std::string json = read_file(data_path("fixtures/chrome-trace/one-line.json"));
  const std::string expected = folded(json);
  for (size_t size = 1; size <= json.size(); ++size) {
    LoadedProfile loaded = load(json, {.read = {.block_bytes = size}});
    ASSERT_EQ(write_as("folded", loaded), expected) << size;
  }
}

TEST_F(ChromeTrace, ReadsPastAnEventOfManyBlocks) {
  const std::string json = R"([{"ph":"X","name":"a","ts":0,"dur":1,"args":{"picture":")" +
                           std::string(300'000, 'x') +
                           R"("}},{"ph":"X","name":"b","ts":1,"dur":1}])";
  LoadedProfile loaded = load(json, {.read = {.block_bytes = 4096}});
  EXPECT_EQ(write_as("folded", loaded), "a 1000\nb 1000\n");
}

TEST_F(ChromeTrace, WritesBackAllThatItReads) {
  const std::string json = R"({"traceEvents":[
{"ph":"M","name":"process_name","pid":1,"tid":2,"args":{"name":"app"}},
{"ph":"M","name":"thread_name","pid":1,"tid":2,"args":{"name":"main"}},
{"ph":"B","name":"blip","pid":1,"tid":2,"ts":7,"args":{"k":1}},
{"ph":"E","name":"blip","pid":1,"tid":2,"ts":7,"args":{"k":1}},
{"ph":"B","name":"a \"b\"","pid":1,"tid":2,"cat":"io","ts":1760000000000000.001,"args":{"n":18446744073709551615,"s":"x","o":{"l":[1,null]}}},
{"ph":"E","name":"a \"b\"","pid":1,"tid":2,"cat":"io","ts":1760000000000002.5,"args":{}},
{"ph":"i","name":"mark","pid":1,"tid":2,"ts":3,"s":"t","args":{"ok":true}},
{"ph":"b","name":"load","pid":1,"tid":3,"cat":"net","ts":1,"id2":{"local":"0x3"},"args":{"url":"/"}},
{"ph":"e","name":"load","pid":1,"tid":3,"cat":"net","ts":9,"id2":{"local":"0x3"}},
{"ph":"C","name":"heap","pid":1,"tid":4,"ts":4,"args":{"used":1.5,"free":-2}}
],"displayTimeUnit":"ns"}
)";
  EXPECT_EQ(rewritten(json), json);
}

TEST_F(ChromeTrace, WritesAnArgumentThatIsNoJsonAsAString) {
  const std::string json =
      rewritten(R"([{"ph":"i","ts":1,"args":{"a":[1 2],"b":[1,],"c":[ {}, [], {"d":07} ]}}])");
  EXPECT_TRUE(contains(json, R"({"a":"[1 2]","b":"[1,]","c":[{},[],{"d":"07"}]})")) << json;
}

TEST_F(ChromeTrace, GivesASyntheticTimelineItsUnitBack) {
  const std::string heap = read_file(data_path("fixtures/heapprofile/nested.heapprofile"));
  const std::string json = rewritten(heap);
  EXPECT_TRUE(contains(json, R"("defined_in":"app.js:6")"));
  EXPECT_EQ(folded(json, {"heap"}), folded(heap));
  const Profile profile = load(json).profile;
  EXPECT_EQ(profile.metrics[profile.default_metric].unit, units::kBytes);
}

TEST_F(ChromeTrace, WritesEmptyProfilesAndOddWeights) {
  EXPECT_EQ(reports(rewritten(R"({"traceEvents":[]})")), "no-samples*1");
  EXPECT_EQ(folded(rewritten("a;b 2.6\na;c -4\nd 1\n")), "a;b 3\nd 1\n");
}

}  // namespace
}  // namespace flamekit::test
