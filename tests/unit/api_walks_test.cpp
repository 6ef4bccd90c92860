// The public library's exact weights, its walks and its comparisons.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>

#include "flamekit/flamekit.h"
#include "support.h"

namespace flamekit::test {
namespace {

using Exact = api::Profile::Weight;
using testing::ElementsAre;
using testing::FieldsAre;

static_assert(std::ranges::forward_range<api::Profile::List<api::Profile::Span>>);
static_assert(!std::is_constructible_v<Exact, double>);

api::Profile requests_trace() {
  return api::Profile::parse(R"([
    {"ph":"M","name":"thread_name","pid":1,"tid":2,"args":{"name":"io"}},
    {"ph":"X","name":"request","cat":"net","pid":1,"tid":2,"ts":0,"dur":10,"args":{"id":7}},
    {"ph":"X","name":"parse","pid":1,"tid":2,"ts":1,"dur":6},
    {"ph":"X","name":"lex","pid":1,"tid":2,"ts":2,"dur":3},
    {"ph":"b","name":"fetch","cat":"net","id":1,"pid":1,"tid":2,"ts":3},
    {"ph":"e","name":"fetch","cat":"net","id":1,"pid":1,"tid":2,"ts":30},
    {"ph":"B","name":"exit","pid":1,"tid":2,"ts":40}])");
}

std::vector<std::string> spell_spans(const api::Profile::List<api::Profile::Span>& spans) {
  std::vector<std::string> lines;
  for (const api::Profile::Span& span : spans) {
    lines.push_back(fmt::format("{} {}+{} self {} depth {} in '{}'{}", span.name(), span.start(),
                                span.duration(), span.weight().to_string(), span.depth(),
                                span.parent() ? span.parent()->name() : "",
                                span.is_unfinished() ? " unfinished" : ""));
  }
  return lines;
}

TEST(ApiWeight, IsExact) {
  EXPECT_EQ((Exact(UINT64_MAX) + 2).to_string(), "18446744073709551617");
  EXPECT_EQ((Exact(INT64_MIN) - Exact::parse("0.25")).to_string(), "-9223372036854775808.25");
  EXPECT_TRUE(Exact::parse("0.1") + Exact::parse("0.2") == Exact::parse("0.3"));
  EXPECT_TRUE(-Exact(1) < Exact::parse("-1e-12") && Exact::parse("-1e-12") < 0);
  EXPECT_TRUE(Exact(INT64_MAX) < Exact(UINT64_MAX));
  EXPECT_EQ(Exact(INT64_MAX).to_integer(), INT64_MAX);
  EXPECT_EQ(Exact(UINT64_MAX).to_integer(), std::nullopt);
  EXPECT_EQ(Exact::parse("1.5").to_integer(), std::nullopt);
  EXPECT_EQ(Exact::parse("-1.5").to_double(), -1.5);
  EXPECT_THROW(Exact::parse("many"), api::Error);
  EXPECT_THROW(Exact::parse("1e25") + 1, api::Error);
}

TEST(ApiWalks, WeightsStayExactOnEveryWay) {
  const api::Profile profile =
      api::Profile::parse("a;b 9223372036854775807\na;c 9223372036854775806\na;d -0.5\n");
  const std::string total = "18446744073709551612.5";
  Exact sum;
  for (const api::Profile::Row& row : profile.samples()) sum += row.weight();
  EXPECT_EQ(sum.to_string(), total);
  EXPECT_EQ(profile.total().to_string(), total);
  EXPECT_EQ(profile.call_tree()[0].total().to_string(), total);

  std::vector<std::string> costs;
  for (const auto& [name, self, all] : profile.costs())
    costs.push_back(name + " " + self.to_string() + " " + all.to_string());
  EXPECT_THAT(costs, ElementsAre("b 9223372036854775807 9223372036854775807",
                                 "c 9223372036854775806 9223372036854775806", "a 0 " + total,
                                 "d -0.5 -0.5"));
}

TEST(ApiWalks, ASampleHasItsThreadTimeAndFrames) {
  // The row outlives both its list and its profile.
  const api::Profile::Row row = api::Profile::parse(
                                    "app 7/8 1.5: 3 cycles:\n\tffffffff81000000 copy "
                                    "([kernel.kallsyms])\n\t1f _Z1fi (/app)\n\n")
                                    .samples()[0];
  EXPECT_EQ(row.kind(), api::Profile::Row::Kind::sample);
  EXPECT_EQ(row.metric(), "cycles");
  EXPECT_EQ(row.name(), "copy");
  EXPECT_EQ(row.input(), "profile");
  EXPECT_EQ(row.time(), 1'500'000'000);
  EXPECT_EQ(row.end_time(), std::nullopt);
  EXPECT_THAT(row.thread(), FieldsAre("app", "", 7, 8, false));
  const std::vector<api::Profile::StackFrame> stack = row.stack();
  ASSERT_EQ(stack.size(), 2);
  EXPECT_THAT(std::tie(stack[0].name, stack[0].symbol, stack[0].module, stack[0].address),
              FieldsAre("f", "_Z1fi", "/app", 0x1f));
  EXPECT_TRUE(stack[1].is_kernel && !stack[0].is_kernel);
}

TEST(ApiWalks, SpansNestAndStayWholeUnderAFilter) {
  const api::Profile trace = requests_trace();
  EXPECT_THAT(spell_spans(trace.spans()),
              ElementsAre("request 0+10000 self 4000 depth 0 in ''",
                          "parse 1000+6000 self 3000 depth 1 in 'request'",
                          "lex 2000+3000 self 3000 depth 2 in 'parse'",
                          "exit 40000+0 self 0 depth 0 in '' unfinished",
                          "fetch 3000+27000 self 27000 depth 0 in ''"));
  EXPECT_EQ(trace.spans()[0].category(), "net");
  EXPECT_THAT(trace.spans()[0].labels(), ElementsAre(FieldsAre("id", "7", "", true)));
  EXPECT_EQ(trace.spans()[4].metric(), "async-time");
  EXPECT_TRUE(trace.spans()[4].thread().is_async);
  EXPECT_THROW(trace.spans()[5], api::Error);

  EXPECT_THAT(spell_spans(trace.spans({.hide = {"parse"}, .time = "..2500ns"})),
              ElementsAre("request 0+10000 self 2000 depth 0 in ''",
                          "lex 2000+3000 self 500 depth 1 in 'request'"));
  EXPECT_EQ(trace.filtered({.threads = {"io"}}).spans().size(), 4);
  EXPECT_THROW(trace.filtered({.focus = {"parse"}}).spans(), api::Error);
}

TEST(ApiWalks, TheCallTreeIsInPreorder) {
  const api::Profile profile = api::Profile::parse("m;p;l 3\nm;p 1\nm;d;l 5\n");
  const auto spell = [](const api::Profile::List<api::Profile::Node>& tree) {
    std::vector<std::string> lines;
    for (const api::Profile::Node& node : tree) {
      std::string below;
      for (const api::Profile::Node& child : node.children()) below += child.name();
      lines.push_back(fmt::format("{} {}<{}>{} {}/{}", node.depth(),
                                  node.parent() ? node.parent()->name() : "-", node.name(), below,
                                  node.self().to_string(), node.total().to_string()));
    }
    return lines;
  };
  EXPECT_THAT(spell(profile.call_tree()), ElementsAre("0 -<>m 0/9", "1 <m>dp 0/9", "2 m<d>l 0/5",
                                                      "3 d<l> 5/5", "2 m<p>l 1/4", "3 p<l> 3/3"));
  EXPECT_THAT(spell(profile.call_tree({.reverse = true, .zoom = "p"})),
              ElementsAre("0 -<>p 0/1", "1 <p>m 1/1", "2 p<m> 0/1"));
  EXPECT_THROW(profile.call_tree({.metric = "none"}), api::Error);
  EXPECT_THAT(spell(api::Builder().finish().call_tree()), ElementsAre("0 -<> 0/0"));
}

TEST(ApiWalks, NoDepthIsTooGreat) {
  constexpr size_t kDepth = 100'000;
  api::Builder builder;
  builder.add({.stack = std::vector<api::Frame>(kDepth, {"f"})});
  const api::Profile profile = std::move(builder).finish();
  EXPECT_EQ(profile.samples()[0].stack().size(), kDepth);
  EXPECT_EQ(profile.call_tree()[kDepth].depth(), kDepth);
}

TEST(ApiWalks, ThreadsShareAProfile) {
  const api::Profile profile = api::Profile::parse("main (a.py:1);run (b.py:2) 4\n");
  const auto walk = [&] {
    return fmt::format("{} {} {}", profile.samples()[0].stack()[1].file,
                       profile.call_tree()[2].name(), profile.costs().at(0).self.to_string());
  };
  auto other = std::async(std::launch::async, walk);
  EXPECT_EQ(walk(), "b.py run 4");
  EXPECT_EQ(other.get(), "b.py run 4");
}

TEST(ApiWalks, ABuilderTakesWhatAWalkGives) {
  for (const char* name : {"pprof/inlined-and-labelled.pb", "perf-script/two-events.txt"}) {
    const api::Profile profile = api::Profile::read({data_path("fixtures") / name});
    api::Builder builder(profile.metrics().front().name, profile.metrics().front().unit);
    for (const api::Profile::Row& row : profile.samples()) builder.add_row(row);
    EXPECT_EQ(std::move(builder).finish().render("folded").bytes, profile.render("folded").bytes);
  }

  api::Builder builder("time", "ns");
  builder.add_row(requests_trace().spans()[0], 11);
  builder.add_exact({.stack = {{"f"}}}, Exact::parse("-0.5"), {{"id", "8", "", true}});
  EXPECT_THROW(builder.add_exact({}, 1, {{"id", "x", "", true}}), api::Error);
  EXPECT_EQ(std::move(builder).finish().filtered({.root_label = "id"}).render("folded").bytes,
            "id=7;request 11\nid=8;f -0.5\n");
}

TEST(ApiDiff, HasTheFiguresAndTheOutputsOfTheCommand) {
  const api::Profile before = api::Profile::parse("m;a 10\nm;b 30\n", {.unit = "ns"});
  const api::Profile after = api::Profile::parse("m;a 50\nm;c 30\n", {.unit = "ns"});
  const api::Profile::Diff diff = api::Profile::diff({before}, {after});
  EXPECT_THAT(diff.overall(), FieldsAre(40, 80, false));
  EXPECT_THAT(
      diff.functions(),
      ElementsAre(FieldsAre("a", FieldsAre(10, 50, false), testing::_, "more"),
                  FieldsAre("b", testing::_, FieldsAre(30, 0, false), "gone"),
                  FieldsAre("c", testing::_, FieldsAre(0, 30, false), "new"),
                  FieldsAre("m", FieldsAre(0, 0, false), FieldsAre(40, 80, false), "more")));
  EXPECT_EQ(diff.unit(), "ns");
  EXPECT_FALSE(diff.judges_noise());
  EXPECT_TRUE(diff.may_be_drift({.before = 40, .after = 50}));
  EXPECT_FALSE(diff.may_be_drift(diff.overall()));
  EXPECT_TRUE(diff.has_grown_by_more_than(0.99));
  EXPECT_FALSE(diff.has_grown_by_more_than(1));
  EXPECT_EQ(diff.render("folded").bytes, "m;a 10 50\nm;b 30 0\nm;c 0 30\n");
  EXPECT_THAT(diff.render("svg").bytes, testing::HasSubstr("<svg"));
  EXPECT_THAT(diff.table("markdown"), testing::HasSubstr("| 10 ns | 50 ns | **+40 ns** |"));
  EXPECT_THROW(diff.table("yaml"), api::Error);
  EXPECT_THROW(api::Profile::diff({}, {after}), api::Error);

  // Shares are of the whole, however many filters came between.
  const auto narrowed = [](const api::Profile& profile) {
    return profile.filtered({.focus = {"a"}}).filtered({.hide = {"m"}});
  };
  EXPECT_THAT(
      api::Profile::diff({narrowed(before)}, {narrowed(after)}, {.normalize = true}).overall(),
      FieldsAre(20, 50, false));
}

TEST(ApiDiff, JudgesNoiseFromSeveralRuns) {
  const auto runs = [](std::initializer_list<int> weights) {
    std::vector<api::Profile> all;
    for (const int weight : weights)
      all.push_back(api::Profile::parse(fmt::format("f {}\n", weight), {.unit = "ns"}));
    return all;
  };
  const api::Profile::Diff diff = api::Profile::diff(runs({80, 100, 120}), runs({85, 105, 125}));
  EXPECT_THAT(diff.overall(), FieldsAre(100, 105, true));
  EXPECT_FALSE(diff.has_grown_by_more_than(0.01));
}

TEST(ApiDiff, ComparesTwoTimesOfOneProfile) {
  const api::Profile::Diff diff = requests_trace().diff_times("..2us", {.time = "2us..4us"});
  EXPECT_EQ(diff.render("folded", {.by = "none"}).bytes,
            "request 1000 0\nrequest;parse 1000 0\nrequest;parse;lex 0 2000\n");
  EXPECT_THROW(requests_trace().diff_times("..2us", {}), api::Error);
}

}  // namespace
}  // namespace flamekit::test
