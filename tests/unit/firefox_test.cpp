#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "formats/interchange/firefox/location.h"
#include "support.h"

namespace flamekit::test {
namespace {

class Firefox : public testing::Test {
 protected:
  using Lines = std::vector<std::string>;

  static std::string fixture(std::string_view name) {
    return read_file(data_path("fixtures/firefox") / name);
  }

  static Profile read_whole(std::string_view bytes) {
    return load(bytes, {.needs = Needs::everything()}).profile;
  }

  static Profile rewritten(std::string_view bytes) {
    LoadedProfile loaded = load(bytes, {.needs = Needs::everything()});
    return read_whole(write_as("firefox", loaded));
  }

  static std::string spell(const FrameInfo& frame) {
    return fmt::format("{}|{}|{}|{:x}|{}:{}:{}{}{}", frame.name, frame.module,
                       frame.build_id.substr(0, 8), frame.address, frame.file, frame.first_line,
                       frame.line, frame.inlined ? " inlined" : "",
                       frame.kind == FrameKind::kernel ? " kernel" : "");
  }

  static Lines first_frames(const Profile& profile, size_t count) {
    Lines lines;
    for (size_t i = 0; i < count; ++i) lines.push_back(spell(describe(profile, id_at<FrameId>(i))));
    return lines;
  }

  // Each row's process, times in milliseconds, leaf and tags.
  static Lines rows(const Profile& profile, RowKind kind) {
    Lines lines;
    for (const SampleTable& table : profile.tables) {
      for (size_t row = 0; table.kind == kind && row < table.size(); ++row) {
        std::string& line = lines.emplace_back(fmt::format(
            "{} {}", profile.tracks[table.tracks[row]].pid, table.times[row] / 1'000'000));
        if (table.has_ends()) line += fmt::format("-{}", table.ends[row] / 1'000'000);
        line += fmt::format(" {}", profile.name_of(profile.stacks.frame(table.stacks[row])));
        for (const TagInfo& tag : describe(profile, table.tags[row])) {
          line += fmt::format(" {}={}", tag.name, tag.value);
        }
      }
    }
    return lines;
  }

  static Weight total(const Profile& profile, std::string_view metric) {
    return profile.total(profile.find_metric(metric).value());
  }

  static std::string first_message(std::string_view bytes) {
    std::string message;
    const std::string error = error_of([&] {
      const LoadedProfile loaded = load(bytes);
      if (!loaded.diagnostics.entries().empty())
        message = loaded.diagnostics.entries()[0].message();
    });
    return message.empty() ? error : message;
  }
};

TEST_F(Firefox, KeepsWhatASymbolizerNeeds) {
  const Lines expected{"[app]|/srv/app|00112233|1150|:0:0", "[app]|/srv/app|00112233|1200|:0:0",
                       "schedule|||0|:0:0 kernel"};
  EXPECT_EQ(first_frames(read_whole(fixture("samply.json")), 3), expected);
  EXPECT_EQ(first_frames(rewritten(fixture("samply.json")), 3), expected);
}

TEST_F(Firefox, MakesGeckoAddressesRelative) {
  EXPECT_EQ(first_frames(read_whole(fixture("gecko.json")), 4),
            (Lines{"(root)|||0|:0:0", "[libxul.so]|/opt/libxul.so|01234567|110|:0:0",
                   "js::Run|libxul.so||0|:0:0", "tick|||0|https://a.test:8080/app.js:12:14"}));
}

TEST_F(Firefox, TakesOnlyFlaggedCells) {
  const Lines expected{"main|/srv/app||10|:0:0", "inner|/srv/app||10|:0:0 inlined",
                       "tick|||0|app.ts:20:22"};
  EXPECT_EQ(first_frames(read_whole(fixture("version-75.json")), 3), expected);
  EXPECT_EQ(first_frames(rewritten(fixture("version-75.json")), 3), expected);
}

TEST_F(Firefox, TellsLabelsFromLocations) {
  for (const std::string_view label :
       {"Load https://a.test:80", "a (b)", "x (in y) z", "[3]", ""}) {
    EXPECT_EQ(spell(firefox::parse_location(label)), spell({.name = label}));
  }
  EXPECT_EQ(spell(firefox::parse_location("f (in a.so) (f.c:7)")), "f|a.so||0|f.c:0:7");
  EXPECT_EQ(spell(firefox::parse_location("f (a.js -> b.js:3)")), "f|||0|b.js:3:0");
}

TEST_F(Firefox, KeepsOverlappingMarkersAndCounters) {
  for (const Profile& profile :
       {read_whole(fixture("gecko.json")), rewritten(fixture("gecko.json"))}) {
    EXPECT_EQ(rows(profile, RowKind::spans),
              (Lines{"10 1-4 Reflow", "10 6-7 Reflow unfinished=true",
                     "10 2-6 Fetch type=Text name=logo", "20 101-102 Paint"}));
    EXPECT_EQ(rows(profile, RowKind::instants), Lines{"10 3 logo"});
    ASSERT_EQ(profile.readings.size(), 2U);
    EXPECT_EQ(profile.readings[1].value, Weight(60));
    EXPECT_EQ(describe(profile, profile.readings[1].counter).unit, "bytes");
  }
}

TEST_F(Firefox, OffersEveryMetric) {
  const Profile gecko = read_whole(fixture("gecko.json"));
  EXPECT_EQ(total(gecko, "time"), Weight(10'000'000));
  EXPECT_EQ(total(gecko, "cpu-time"), Weight(2'000'000));
  EXPECT_EQ(total(gecko, "js-allocated"), Weight(64));
  const Profile processed = read_whole(fixture("version-75.json"));
  EXPECT_EQ(total(processed, "native-allocated"), Weight(64));
  EXPECT_EQ(total(processed, "native-freed"), Weight(16));
}

TEST_F(Firefox, NamesWhatIsWrong) {
  const std::array<std::string_view, 4> cases[] = {
      {"samply.json", "[null, 0, 1]", "[null, 2, 1]", "there is no stack 2"},
      {"samply.json", "\"func\": [0,", "\"func\": [4000000000,", "there is no function 4000000000"},
      {"samply.json", "[1, 3, 1]", "[1, 3]", "expected a number"},
      {"samply.json", "[10, 0.5, 1.5]", "[10, 0.1, 0.1]", "'time' is too high"},
      {"samply.json", "[10, 0.5, 1.5]", "[10, 1e15, 1]", "a time is out of range"},
      {"version-75.json", "[0, 1, 2]},", "[0, 2, 2]},", "there is no prefix at 2"},
      {"version-75.json", ": 75", ": 76", "newer than any"},
      {"gecko.json", "[4, 7, 500]", "[5, 7, 500]", "there is no stack 5"}};
  for (const auto& [name, from, to, cause] : cases) {
    const std::string message = first_message(replace_all(fixture(name), from, to));
    EXPECT_TRUE(contains(message, cause)) << to << ": " << message;
  }
}

TEST_F(Firefox, KeepsTheThreadsBeforeACut) {
  const std::string whole = fixture("gecko.json");
  const std::string cut = whole.substr(0, whole.find("Wait (idle)"));
  EXPECT_EQ(total(read_whole(cut), "samples"), Weight(4));
  EXPECT_TRUE(contains(first_message(cut), fmt::format("byte {}", cut.size())));
}

}  // namespace
}  // namespace flamekit::test
