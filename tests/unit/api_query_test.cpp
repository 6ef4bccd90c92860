// The public library's SQL.
#include <gmock/gmock.h>

#include <future>

#include "flamekit/flamekit.h"
#include "support.h"

namespace flamekit::test {
namespace {

using SqlRow = std::vector<api::Profile::Table::Value>;

api::Profile trace_to_query() {
  return api::Profile::parse(R"([
    {"ph":"X","name":"request","pid":1,"tid":2,"ts":0,"dur":10,"args":{"share":0.5}},
    {"ph":"X","name":"parse","pid":1,"tid":2,"ts":1,"dur":6},
    {"ph":"i","name":"ready","pid":1,"tid":2,"ts":20}])");
}

TEST(ApiQuery, GivesTypedRows) {
  const api::Profile::Table table = trace_to_query().query(
      "CREATE VIEW v AS SELECT * FROM span; SELECT name, dur, label(labels, 'share') s FROM v");
  EXPECT_THAT(table.columns, testing::ElementsAre("name", "dur", "s"));
  EXPECT_EQ(table.rows,
            (std::vector<SqlRow>{{"request", int64_t{10000}, 0.5}, {"parse", int64_t{6000}, {}}}));
  EXPECT_TRUE(table.messages.empty());
}

TEST(ApiQuery, TakesAMetricAndAFilter) {
  const api::Profile profile = trace_to_query();
  const std::string_view total = "SELECT sum(weight) FROM sample";
  EXPECT_EQ(profile.query(total).messages.at(0).code, "mixed-metrics");
  EXPECT_EQ(profile.query(total, {.metric = "time"}).rows.at(0), SqlRow{int64_t{10000}});

  const std::string_view spans = "SELECT dur, self_dur FROM span";
  const api::Filter late{.time = "8us.."};
  EXPECT_EQ(profile.query(spans, {.filter = late}).rows,
            (std::vector<SqlRow>{{int64_t{10000}, int64_t{2000}}}));
  EXPECT_THROW(profile.filtered(late).query(spans), api::Error);
}

TEST(ApiQuery, MakesAProfileOfAResult) {
  const api::Profile selected = trace_to_query().selected("SELECT stack, dur AS weight FROM span");
  EXPECT_EQ(selected.render("folded").bytes, "request 10000\nrequest;parse 6000\n");
  EXPECT_EQ(selected.query("SELECT unit FROM metric").rows.at(0), SqlRow{"ns"});
}

TEST(ApiQuery, SeesWhatWasBuiltInCode) {
  api::Builder builder;
  builder.add({.stack = {{"main"}, {"f"}}, .weight = INT64_MAX, .thread = "ui"});
  const api::Profile::Table table = std::move(builder).finish().query(
      "SELECT folded(stack), weight, name FROM sample JOIN track ON track.id = track");
  EXPECT_EQ(table.rows, (std::vector<SqlRow>{{"main;f", int64_t{INT64_MAX}, "ui"}}));
}

TEST(ApiQuery, ThrowsItsOwnErrors) {
  const api::Profile profile = trace_to_query();
  EXPECT_THAT([&] { profile.query("SELECT durr FROM span"); },
              testing::ThrowsMessage<api::Error>(testing::HasSubstr("the nearest is dur")));
  EXPECT_THROW(profile.query(""), api::Error);
  EXPECT_THROW(profile.selected("SELECT 1"), api::Error);
}

TEST(ApiQuery, ServesSeveralThreads) {
  const api::Profile profile = trace_to_query();
  const auto ask = [&] { return profile.query("SELECT count(parent) FROM span").rows.at(0); };
  std::future<SqlRow> other = std::async(std::launch::async, ask);
  EXPECT_EQ(ask(), SqlRow{int64_t{1}});
  EXPECT_EQ(other.get(), SqlRow{int64_t{1}});
}

}  // namespace
}  // namespace flamekit::test
