// Chrome traces as programs print them without a JSON library.
#include <gtest/gtest.h>

#include "base/text.h"
#include "support.h"

namespace flamekit::test {
namespace {

class ChromeTraceRepair : public testing::Test {
 protected:
  // The diagnostics' codes, a line each, and then the folded stacks.
  static std::string outcome(std::string_view json, const LoadOptions& options) {
    LoadedProfile loaded = load(json, options);
    std::string text;
    for (const Diagnostic& entry : loaded.diagnostics.entries()) {
      text.append(entry.reason.code).append("\n");
    }
    return text + write_as("folded", loaded);
  }

  static void expect_at_any_block_size(std::string_view json, const std::string& expected) {
    for (size_t size = 1; size <= json.size(); size += size < 8 ? 1 : 7) {
      ASSERT_EQ(outcome(json, {.read = {.block_bytes = size}}), expected) << size << " " << json;
    }
    ASSERT_EQ(outcome(json, {}), expected) << json;
  }

  // On one line and on several, with `middle` between the spans `a` and `z`.
  static void expect_between_events(const std::string& middle, const std::string& expected) {
    for (const std::string separator : {",", ",\n  "}) {
      std::string json = R"({"traceEvents":[{"ph":"X","name":"a","ts":0,"dur":1})";
      json.append(separator).append(middle).append(separator);
      json += R"({"ph":"X","name":"z","ts":90,"dur":2,"args":{"k":"v"}}]})";
      expect_at_any_block_size(json, expected + "z 2000\n");
    }
  }

  static std::string span_with(std::string_view members) {
    return std::string("{").append(members).append(R"(,"ph":"X","ts":10,"dur":5})");
  }

  static std::string written_args(std::string_view args) {
    LoadedProfile loaded = load(std::string(R"([{"ph":"i","ts":1,"args":)").append(args) + "}]",
                                {.needs = {.timeline = true, .tags = true}});
    const std::string json = write_as("chrome-trace", loaded);
    const size_t start = json.find(R"("args":)") + 7;
    return json.substr(start, json.find("}\n]") - start);
  }
};

TEST_F(ChromeTraceRepair, TakesANameThatWasNotEscapedAsItStands) {
  for (const std::string name :
       {R"(m "x" y)", R"(m 5" disk)", R"(m::operator""_oz)", R"(m ")", R"(m("a", "b"))",
        R"(m {"device": "cpu", "n": 1}(3))", R"(m["k"])", R"(m C:\Users\test\new.py)",
        R"(m D:\util)", R"(m C:\temp\)", R"(m \\host\share)", R"(m "C:\Program Files\x")"}) {
    expect_between_events(span_with(R"("name":")" + name + '"'),
                          "repaired-json\na 1000\n" + name + " 5000\n");
  }
}

TEST_F(ChromeTraceRepair, LeavesValidJsonAlone) {
  expect_between_events(
      span_with(R"("name":"m \"x\",\"y\":\\n\/\u00e9","args":{"a":[{"b":"\\"}]})"),
      "a 1000\nm \"x\",\"y\":\\n/é 5000\n");
  // Also beside a string that needs repair.
  expect_between_events(span_with(R"("name":"m\\\"","cat":"C:\Users")"),
                        "repaired-json\na 1000\nm\\\" 5000\n");
}

TEST_F(ChromeTraceRepair, KeepsTheEventsAfterOddArguments) {
  for (const char* members :
       {R"("args":{"size":"5" disk"})", R"("args":{"dir":"C:\temp\"})",
        R"("args":{"p":"C:\Users"})", R"("args":{"json":"{"a":"b","c":[1]}"})", R"("tts":nan)",
        R"("tts":-inf)", R"("id":0x7f10)", R"("cat":)", R"("cat":"c",)", R"("cat":"c" "id":1)",
        R"(cat:'c')"}) {
    expect_between_events(span_with(std::string(R"("name":"m",)") + members),
                          "repaired-json\na 1000\nm 5000\n");
  }
}

TEST_F(ChromeTraceRepair, KeepsTheValuesOfArguments) {
  EXPECT_EQ(written_args(R"({"p":"c:\users\new","q":"a "b" c"})"),
            R"({"p":"c:\\users\\new","q":"a \"b\" c"})");
  EXPECT_EQ(written_args(R"({"loss":NaN,"n":1,})"), R"({"loss":"NaN","n":1})");
  EXPECT_EQ(written_args("{'shape': [2, 3], 'ok': True}"), R"({"shape":[2,3],"ok":"True"})");
}

TEST_F(ChromeTraceRepair, ReadsTheNumbersOfALocaleUnlessTheyAreAmbiguous) {
  expect_between_events(R"({"ph":"X","name":"m","ts":10,500000,"dur":2,25})",
                        "repaired-json\na 1000\nm 2250\n");
  expect_between_events(R"({"ph":"X","name":"m","ts":1,000,000,"dur":1,234.5})",
                        "repaired-json\na 1000\nm 1234500\n");
  expect_between_events(R"({"ph":"X","name":"m","ts":10,"dur":1,234})", "damaged\na 1000\n");
}

TEST_F(ChromeTraceRepair, PassesOverCommasThatAreTooMany) {
  const std::string span = span_with(R"("name":"m")");
  for (const std::string& json : {"[," + span + "]", "[" + span + ",]", "[{},," + span + "]",
                                  R"({"traceEvents":[)" + span + "],}",
                                  std::string(R"([{"ph":"X","name":"m","ts":10,"dur":5,}])")}) {
    expect_at_any_block_size(json, "repaired-json\nm 5000\n");
  }
  expect_at_any_block_size("[" + span + ",\n", "m 5000\n");  // the format allows this
}

TEST_F(ChromeTraceRepair, RepairsTheFirstEventTheLastAndOtherMembers) {
  expect_at_any_block_size(R"([{"name":"m "x"","ph":"X","ts":0,"dur":1}])",
                           "repaired-json\nm \"x\" 1000\n");
  expect_at_any_block_size(R"([{"ph":"X","ts":0,"dur":1,"name":"C:\temp\"}])",
                           "repaired-json\nC:\\temp\\ 1000\n");
  expect_at_any_block_size(
      R"({"otherData":{"dir":"C:\temp\"},"title":"a "b"","samples":[{"ts":1,"sf":1,"weight":7}],)"
      R"x("traceEvents":[],"stackFrames":{"1":{"name":"f("x")"}}})x",
      "repaired-json\nf(\"x\") 7\n");
}

TEST_F(ChromeTraceRepair, LosesOnlyTheEventThatIsTorn) {
  for (const char* torn : {R"({"ph":"X","name":"m)", R"({"ph":"X","name":"m,"ts":10,"dur":5})",
                           R"({"ph":"X","ts":)", R"({"ph":"X","name":"m","args":{"n":1)",
                           R"({"ph":"X","name":"m","args":{"n":1})", "Warning: low on memory"}) {
    expect_between_events(torn, "damaged\na 1000\n");
  }
}

TEST_F(ChromeTraceRepair, FindsTheFramesAfterATornLastEvent) {
  expect_at_any_block_size(R"({"traceEvents":[{"ph":"P","ts":1,"sf":2,"weight":7},{"ph":"P" ?}],)"
                           R"("stackFrames":{"1":{"name" ?},"2":{"name":"f"}}})",
                           "damaged\nf 7\n");
}

TEST_F(ChromeTraceRepair, ReadsATraceThatFollowsOneThatIsCutOff) {
  expect_at_any_block_size(R"({"traceEvents":[{"ph":"X","name":"a","ts":0,"dur":1},{"ph":"X","na)"
                           R"({"traceEvents":[{"ph":"X","name":"b","ts":1,"dur":2}]})",
                           "damaged\na 1000\nb 2000\n");
}

TEST_F(ChromeTraceRepair, ReadsEventsAfterTheArraysEnd) {
  expect_at_any_block_size(
      R"([{"ph":"X","name":"a","ts":0,"dur":1}]{"name":"b","ph":"X","ts":1,"dur":2},)",
      "a 1000\nb 2000\n");
}

TEST_F(ChromeTraceRepair, TakesAWholeNumberForOneIdHoweverItIsSpelled) {
  EXPECT_EQ(outcome(R"([{"ph":"b","name":"a","id":10,"pid":1,"ts":0},
{"ph":"e","name":"a","id":1e1,"pid":1.0,"ts":3}])",
                    {}),
            "a 3000\n");
  EXPECT_EQ(outcome(R"({"samples":[{"ts":1,"sf":2.0,"weight":7}],
"stackFrames":{"1":{"name":"f"},"2":{"name":"g","parent":1.0}}})",
                    {}),
            "f;g 7\n");
}

}  // namespace
}  // namespace flamekit::test
