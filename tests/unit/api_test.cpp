// The public library, against what the pipeline gives the command line.
#include <gmock/gmock.h>

#include "flamekit/flamekit.h"
#include "support.h"

namespace flamekit::test {
namespace {

api::Profile built_in_code() {
  api::Builder builder("time", "ns");
  builder.add({.stack = {{"main"}, {"parse"}}, .weight = 30, .thread = "ui", .time = 0});
  builder.add({.stack = {{"main"}, {"draw"}}, .weight = 50, .thread = "ui", .time = 1000});
  builder.add({.stack = {{"main"}, {"parse"}}, .weight = 5, .thread = "io", .time = 2000});
  return std::move(builder).finish();
}

TEST(Api, BuildsAProfileAndListsItsCosts) {
  const api::Profile profile = built_in_code();
  EXPECT_EQ(profile.render("folded").bytes, "io;main;parse 5\nui;main;draw 50\nui;main;parse 30\n");
  EXPECT_THAT(profile.metrics(), testing::ElementsAre(testing::FieldsAre("time", "ns", 85)));
  EXPECT_THAT(profile.functions(), testing::ElementsAre(testing::FieldsAre("draw", 50, 50),
                                                        testing::FieldsAre("parse", 35, 35),
                                                        testing::FieldsAre("main", 0, 85)));
}

TEST(Api, FiltersACopy) {
  const api::Profile profile = built_in_code();
  const auto fold = [&](const api::Filter& filter) {
    return profile.filtered(filter).render("folded").bytes;
  };
  EXPECT_EQ(fold({.focus = {"parse"}, .threads = {"ui"}}), "ui;main;parse 30\n");
  EXPECT_EQ(fold({.ignore = {"parse"}, .hide = {"main"}}), "ui;draw 50\n");
  EXPECT_EQ(fold({.prune_from = {"main"}, .time = "1us.."}), "io;main 5\nui;main 50\n");
  EXPECT_EQ(fold({.show_from = {"draw"}}), "ui;draw 50\n");
  EXPECT_EQ(profile.metrics().front().total, 85);
}

TEST(Api, HasEachFilterOfThePipeline) {
  const auto all = [](const char* pattern) { return std::vector{Pattern(pattern)}; };
  const auto range = [](const char* text) { return Interval::parse(text, ""); };
  const std::string heap = read_file(data_path("fixtures/memtrace/two-domains.ctf"));
  const std::string labelled = read_file(data_path("fixtures/pprof/inlined-and-labelled.pb"));
  const std::string perf =
      "w-1 1/1 1.0: 3 cycles:\n\tffffffff81000000 copy ([kernel.kallsyms])\n\t1 f (/a)\n\t1 f "
      "(/a)\n\n"
      "w-2 2/2 2.0: 4 cycles:\n\t2 epoll_wait (/libc.so.6)\n\t1 f (/a)\n\n";
  const std::string script = "main (a.py:1);run (b.py:2) 1\nmain (a.py:1);run (b.py:3) 1\n";
  const std::tuple<const std::string&, api::Filter, Filters> cases[] = {
      {perf, {.processes = {"2"}}, {.select = {.processes = all("2")}}},
      {perf, {.no_idle = true}, {.select = {.no_idle = true}}},
      {perf, {.rename = {"^f$=g"}}, {.edit = {.renamings = {Renaming::parse("^f$=g")}}}},
      {perf, {.collapse_recursion = true}, {.edit = {.collapse_recursion = true}}},
      {perf, {.no_kernel = true}, {.edit = {.no_kernel = true}}},
      {perf, {.merge_pools = true}, {.edit = {.merge_pools = true}}},
      {script, {.granularity = "file"}, {.edit = {.granularity = Granularity::file}}},
      {labelled, {.no_inline = true}, {.edit = {.no_inline = true}}},
      {heap,
       {.labels = {"heap=major"}},
       {.select = {.labels = {LabelFilter::parse("heap=major")}}}},
      {heap, {.root_label = "heap"}, {.edit = {.root_label = "heap"}}},
      {heap, {.born = "1ns.."}, {.select = {.born = range("1ns..")}}},
      {heap, {.freed = "1ns.."}, {.select = {.freed = range("1ns..")}}},
      {heap, {.freed = "never"}, {.select = {.never_freed = true}}},
      {heap, {.lived = "1h.."}, {.select = {.lived = range("1h..")}}}};
  for (const auto& each : cases) {
    SCOPED_TRACE(&each - cases);
    const auto& [bytes, filter, filters] = each;
    LoadedProfile loaded = load(bytes, {.filters = filters});
    const api::Profile profile = api::Profile::parse(bytes);
    EXPECT_EQ(profile.filtered(filter).render("folded").bytes, write_as("folded", loaded));
    EXPECT_NE(profile.filtered(filter).render("folded").bytes, profile.render("folded").bytes);
  }
}

TEST(Api, NamesAndRootsAsAsked) {
  const std::string perf = "app 7/8 1.0: 3 cycles:\n\t1 _ZN1a1b1cEi+0x1c (/app)\n\n";
  const auto fold = [&](const char* names, const char* by) {
    return api::Profile::parse(perf, {.names = names}).render("folded", {.by = by}).bytes;
  };
  EXPECT_EQ(fold("", ""), "app;a::b::c 3\n");
  EXPECT_EQ(fold("raw", "none"), "_ZN1a1b1cEi+0x1c 3\n");
  EXPECT_EQ(fold("full", "thread"), "app (8);a::b::c(int) 3\n");
  EXPECT_EQ(fold("short", "process"), "app (7);b::c 3\n");
  EXPECT_THROW(fold("long", ""), api::Error);
  EXPECT_THROW(fold("", "core"), api::Error);

  const std::string script = "run (job.py:12) 1\n";
  EXPECT_EQ(api::Profile::parse(script).functions().at(0).name, "run");
  EXPECT_EQ(api::Profile::parse(script, {.names = "raw"}).functions().at(0).name,
            "run (job.py:12)");
}

TEST(Api, WritesWhatThePipelineDoes) {
  for (const char* name :
       {"fxt/eio.fxt", "memtrace/two-domains.ctf", "pprof/inlined-and-labelled.pb",
        "perf-script/two-events.txt", "folded-diff/added-and-removed.folded"}) {
    const std::string bytes = read_file(data_path("fixtures") / name);
    LoadedProfile loaded = load(bytes);
    const std::string folded = write_as("folded", loaded);
    const api::Profile profile = api::Profile::parse(bytes);
    EXPECT_EQ(profile.render("folded").bytes, folded) << name;

    const TemporaryFolder folder;
    for (const char* output : {"a.flame", "a.html", "a.svg", "a.pb.gz", "a.json", "a.ctf"})
      profile.write(folder / output);
    EXPECT_EQ(api::Profile::read({folder / "a.flame"}).render("folded").bytes, folded) << name;
    EXPECT_EQ(folder.entries(), 6);
  }
}

TEST(Api, SaysWhatWasSkippedAndWhatWasLost) {
  const api::Profile torn = api::Profile::parse("a;b 1\na;");
  EXPECT_THAT(torn.messages(),
              testing::ElementsAre(testing::FieldsAre("cut-off", testing::_, true)));
  EXPECT_TRUE(torn.render("svg").messages.empty());
  EXPECT_THAT(
      built_in_code().render("pprof").messages,
      testing::ElementsAre(testing::FieldsAre("not-carried", testing::HasSubstr("time"), false)));
}

TEST(Api, ThrowsOnlyItsOwnError) {
  const api::Profile profile = built_in_code();
  EXPECT_THROW(api::Profile::read({"/no/such/file"}), api::Error);
  EXPECT_THROW(api::Profile::parse("a;b 1\na;", {.strict = true}), api::Error);
  EXPECT_THROW(api::Profile::parse("a;b 1\n", {.limits = {"depth=1"}}), api::Error);
  EXPECT_THROW(profile.filtered({.focus = {"("}}), api::Error);
  EXPECT_THROW(profile.functions("none"), api::Error);
  EXPECT_THROW(profile.render("ctf"), api::Error);
  EXPECT_THROW(profile.write("out.bmp"), api::Error);
}

}  // namespace
}  // namespace flamekit::test
