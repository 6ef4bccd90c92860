// Bytes in and out: compression, encodings, blocks on many threads, and whole files.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "io/parallel_blocks.h"
#include "support.h"

namespace flamekit::test {
namespace {

namespace fs = std::filesystem;

// Folded stacks that compress badly, so that they span several buffers.
std::string random_lines(size_t count) {
  std::mt19937 random(1);
  std::string text;
  for (size_t i = 0; i < count; ++i) text += "main;f" + std::to_string(random()) + " 10\n";
  return text;
}

// A pipe at its worst.
class TrickleSource final : public Source {
 public:
  explicit TrickleSource(std::string bytes) : bytes_(std::move(bytes)) {}

  size_t read(std::span<char> buffer) override {
    return done_ < bytes_.size() ? bytes_.copy(buffer.data(), 1, done_++) : 0;
  }

 private:
  std::string bytes_;
  size_t done_ = 0;
};

std::string trickled(std::string bytes) {
  return Input(std::make_unique<TrickleSource>(std::move(bytes)), "pipe").read_all();
}

struct Codec {
  std::string_view name;
  std::string (*compress)(std::string_view);

  friend std::ostream& operator<<(std::ostream& out, const Codec& codec) {
    return out << codec.name;
  }
};

class Compressed : public testing::TestWithParam<Codec> {
 protected:
  static std::string compress(std::string_view bytes) { return GetParam().compress(bytes); }
};

TEST_P(Compressed, ComesBackWhole) {
  const std::string text = random_lines(30'000);
  Input input = Input::from_bytes(compress(text), "input");
  EXPECT_TRUE(input.read_all() == text);
  EXPECT_EQ(input.wrappings(), std::vector{GetParam().name});
  EXPECT_FALSE(input.fault());
}

TEST_P(Compressed, ReadsConcatenatedStreamsAsOne) {
  const std::string padding(4, '\0');
  EXPECT_EQ(trickled(compress("a 1\n") + compress("") + padding + compress("b 2\n")), "a 1\nb 2\n");
}

TEST_P(Compressed, IsNeverTakenForWholeWhenCut) {
  constexpr size_t kLongestMagic = 6;
  const std::string text = random_lines(20);
  const std::string packed = compress(text);
  for (size_t size = kLongestMagic; size < packed.size(); ++size) {
    Input input = Input::from_bytes(packed.substr(0, size), "input");
    EXPECT_TRUE(text.starts_with(input.read_all())) << size;
    EXPECT_PRED2(contains, input.fault().value_or(StreamFault()).cause, "is cut off") << size;
  }
}

TEST_P(Compressed, ReportsDamage) {
  std::string packed = compress(random_lines(200));
  packed[packed.size() / 2] ^= 0x55;
  Input input = Input::from_bytes(packed, "input");
  input.read_all();
  EXPECT_TRUE(input.fault());
}

TEST_P(Compressed, KeepsTheWholeRecordsBeforeABreak) {
  // The second line looks whole, but its weight may have had more digits.
  const std::string bytes = compress("a;b 1\na;c 2") + compress("0\n").substr(0, 8);
  LoadedProfile loaded = load(bytes);
  EXPECT_EQ(write_as("folded", loaded), "a;b 1\n");
  ASSERT_EQ(loaded.diagnostics.entries().size(), 1U);
  EXPECT_EQ(loaded.diagnostics.entries().front().reason.code, "broken-stream");
  EXPECT_PRED2(contains, error_of([&] { load(bytes, {.strict = true}); }), "(--strict)");
}

INSTANTIATE_TEST_SUITE_P(Codecs, Compressed,
                         testing::Values(Codec{"gzip", gzip}, Codec{"zstd", zstd}, Codec{"xz", xz}),
                         testing::PrintToStringParamName());

TEST(Encodings, Utf16SurvivesAnySplitOfItsBytes) {
  const std::string text = "main;render;parse;é;解析;🔥 1\n" + random_lines(3) + "🔥;🔥 2\n";
  EXPECT_EQ(trickled(utf16_le(text)), text);
  EXPECT_EQ(trickled(utf16_be(text)), text);
}

TEST(Encodings, Utf16WithoutItsMarkIsRefusedByName) {
  EXPECT_THAT(error_of([] { load(utf16_le("main;work 1\nmain;rest 2\n").substr(2)); }),
              testing::HasSubstr("UTF-16 without a byte-order mark"));
}

TEST(Encodings, BrokenUtf16IsReplacedOrReported) {
  const std::string fire = utf16_le("🔥");
  EXPECT_EQ(trickled(fire.substr(0, 4) + utf16_le("a").substr(2)), "\ufffda");

  Input input = Input::from_bytes(utf16_le("ab").substr(0, 5), "input");
  EXPECT_EQ(input.read_all(), "a");
  EXPECT_TRUE(input.fault());
}

TEST(Encodings, Utf16MayHoldNothingButItsMark) { EXPECT_EQ(trickled(utf16_le("")), ""); }

TEST(Encodings, WidthsAreATerminals) {
  EXPECT_EQ(column_width("main"), 4U);
  EXPECT_EQ(column_width("漢字🔥"), 6U);
  EXPECT_EQ(column_width("e\u0301"), 1U);
  EXPECT_EQ(column_width("\u0e01\u0e31⌚"), 3U)
      << "a Thai vowel takes no column, and the watch two";
  EXPECT_EQ(column_width("\t\xff"), 2U) << "each is shown as one sign";
}

TEST(Encodings, LoneCarriageReturnsEndLines) { EXPECT_EQ(trickled("a 1\rb 2\r"), "a 1\nb 2\n"); }

TEST(BadInput, GetsOneMessageWithItsCause) {
  using namespace std::string_literals;
  const std::pair<std::string, std::string_view> cases[] = {
      {"", "input: the input is empty"},
      {gzip(" \n"), "input: the input is empty"},
      {"Dear reader,\n", "it starts with \"Dear reader,\""},
      {"\177XYZ\2\1\1\0\0\0\0\0"s, "it is binary data"},
      {gzip("a 1\n").substr(0, 5), "input, byte 5: the gzip data is cut off"},
  };
  for (const auto& bad : cases) {
    EXPECT_PRED2(contains, error_of([&] { load(bad.first); }), bad.second);
  }
}

TEST(BadInput, NamesAPathThatCannotBeRead) {
  const TemporaryFolder folder;
  EXPECT_PRED2(contains, error_of([&] { Input::open(folder / "absent"); }), "absent: cannot open");
  EXPECT_PRED2(contains, error_of([&] { Input::open(folder / "."); }), "name a file");
}

// Parses blocks of a few lines. The commits copy the text to `committed`.
void copy_in_blocks(const std::string& text, unsigned threads, std::string& committed) {
  Input input = Input::from_bytes(text, "input");
  BlockReader reader(input, every_line_is_a_record, 64);
  parse_blocks(reader, threads, [&]() -> BlockParser {
    return [&](const Block& block) -> BlockCommit {
      if (contains(block.text(), "bad parse")) throw Error("parse");
      return [&committed, lines = block.text()] {
        if (contains(lines, "bad commit")) throw Error("commit");
        committed += lines;
      };
    };
  });
}

TEST(ParseBlocks, CommitsInInputOrder) {
  const std::string text = random_lines(2000) + std::string(1000, 'x') + "\nunterminated";
  for (const unsigned threads : {1U, 2U, 8U}) {
    std::string committed;
    copy_in_blocks(text, threads, committed);
    EXPECT_TRUE(committed == text) << threads << " threads";
  }
}

TEST(ParseBlocks, FailsAsOneThreadWould) {
  for (const std::string first : {"parse", "commit"}) {
    const std::string text = random_lines(200) + "bad " + first + "\n" + random_lines(4) +
                             "bad parse\n" + random_lines(200);
    std::string expected;
    ASSERT_EQ(error_of([&] { copy_in_blocks(text, 1, expected); }), first);
    for (int round = 0; round < 20; ++round) {
      std::string committed;
      ASSERT_EQ(error_of([&] { copy_in_blocks(text, 8, committed); }), first);
      ASSERT_EQ(committed, expected);
    }
  }
}

void replace(const std::string& path, std::string_view bytes) {
  Output output = Output::open(path);
  output.write(bytes);
  output.finish();
}

TEST(Output, LeavesNoTraceUnlessFinished) {
  const TemporaryFolder folder;
  write_file(folder / "old", "earlier");
  for (const std::string_view name : {"old", "new", "new.gz"}) {
    Output::open(folder / name).write(random_lines(30'000));
  }
  EXPECT_EQ(read_file(folder / "old"), "earlier");
  EXPECT_EQ(folder.entries(), 1U);
}

TEST(Output, ReplacesALinksTargetAndKeepsItsMode) {
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  const TemporaryFolder folder;
  write_file(folder / "target", "a longer, earlier text");
  fs::permissions(folder / "target", kPrivate);
  fs::create_symlink("target", folder / "link");

  replace(folder / "link", "later");
  EXPECT_EQ(read_file(folder / "target"), "later");
  EXPECT_EQ(fs::status(folder / "target").permissions(), kPrivate);
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(folder.entries(), 2U);
}

TEST(Output, NamesAPathThatCannotBeWritten) {
  const TemporaryFolder folder;
  EXPECT_PRED2(contains, error_of([&] { replace(folder / "absent/out", ""); }), "check the path");
  EXPECT_PRED2(contains, error_of([&] { replace(folder / ".", ""); }), "name a file");
}

#ifdef __linux__  // which has /dev/full
TEST(Output, ReportsAFullDisk) {
  EXPECT_PRED2(contains, error_of([] { replace("/dev/full", "x"); }), "free some space");
}
#endif

}  // namespace
}  // namespace flamekit::test
