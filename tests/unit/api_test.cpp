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
