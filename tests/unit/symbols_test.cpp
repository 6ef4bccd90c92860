#include <gtest/gtest.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "base/text.h"
#include "io/named_file.h"
#include "support.h"
#include "symbols/jit_dump.h"
#include "symbols/kernel_symbols.h"
#include "symbols/perf_map.h"
#include "symbols/v8_code.h"

namespace flamekit::test {
namespace {

TEST(SymbolTable, InnerSymbolsWinAndLabelsOnlyFillGaps) {
  const SymbolTable table({{10, 50, "outer"},
                           {20, 30, "inner"},
                           {35, 90, "hidden_label", Binding::global, true},
                           {60, 90, "label", Binding::global, true},
                           {70, 80, "last"}});
  const std::pair<uint64_t, std::string_view> expected[] = {
      {9, ""},  {10, "outer"}, {29, "inner"}, {30, "outer"}, {40, "outer"},
      {50, ""}, {69, "label"}, {70, "last"},  {80, ""}};
  for (const auto& [address, name] : expected) EXPECT_EQ(table.name_at(address), name) << address;
}

TEST(SymbolTable, ChoosesAmongAliasesAsPerfDoes) {
  const SymbolTable table({{0, 9, "weak_one", Binding::weak},
                           {0, 9, "local_one", Binding::local},
                           {0, 9, "__libc_malloc"},
                           {0, 9, "malloc"}});
  EXPECT_EQ(table.name_at(0), "malloc");
}

TEST(PerfMap, TheLastWholeLineCounts) {
  const PerfMap map("1000 100 old code\n0x1040 0x10 JS:*new a.js:1\nnonsense\n1000 100 cut of");
  EXPECT_EQ(map.name_at(0x103f), "old code");
  EXPECT_EQ(map.name_at(0x1040), "JS:*new a.js:1");
  EXPECT_EQ(map.name_at(0x1050), "old code");
  EXPECT_EQ(map.name_at(0x1100), "");
}

TEST(V8Code, IsSplitIntoNameFileAndLine) {
  const std::pair<std::string_view, std::string_view> expected[] = {
      {"JS:*fib /srv/a.js:12:3", "fib|/srv/a.js|12"},
      {"JS:+'fib /srv/a.js:12:3", "fib|/srv/a.js|12"},
      {"JS:fib /srv/a.js:12:3", "fib|/srv/a.js|12"},
      {"LazyCompile:~get size /srv/my app/a.js:12", "get size|/srv/my app/a.js|12"},
      {"JS:^GET /users /srv/a.js:1:1", "GET /users|/srv/a.js|1"},
      {"JS:^GET /users file:///a%20%C3%A9%.mjs:1:1", "GET /users|/a é%.mjs|1"},
      {"Eval:~ node:fs:7:1", "(anonymous)|node:fs|7"},
      {"JS:~evaluated :1:13", "evaluated||1"},
      {"JS:add-12-turbofan", "add||0"},
      {"JS::Value::get /a.cc:1", ""},
      {"RegExp:a b:1", ""},
      {"Builtin:ArrayMap", ""}};
  for (const auto& [text, fields] : expected) {
    const auto got = parse_v8_code(text);
    EXPECT_EQ(
        got ? join(std::array{std::string(got->name), got->file, std::to_string(got->first_line)},
                   "|")
            : "",
        fields)
        << text;
  }
}

class Kallsyms : public testing::Test {
 protected:
  KernelSymbols load(uint64_t text_address, std::string_view text) {
    write_file(folder_ / "kallsyms", text);
    return {{.anchor = "_text", .anchor_address = text_address},
            {.kallsyms = folder_ / "kallsyms"}};
  }

  static constexpr std::string_view kText =
      "ffff1000 T _text\nffff1100 t schedule\nffff9000 t play\t[snd_pcm]\n";

 private:
  TemporaryFolder folder_;
};

TEST_F(Kallsyms, NameAModulesCodeOnlyInThatModule) {
  const KernelSymbols symbols = load(0xffff1000, kText);
  EXPECT_EQ(symbols.name_at(0xffff1104, ""), "schedule");
  EXPECT_EQ(symbols.name_at(0xffff9004, "/lib/modules/snd-pcm.ko.xz"), "play");
  EXPECT_EQ(symbols.name_at(0xffff9004, "[ext4]"), "");
}

TEST_F(Kallsyms, FromAnotherBootNameOnlyTheKernelItself) {
  const KernelSymbols symbols = load(0xfffe1000, kText);
  EXPECT_EQ(symbols.match(), KernelMatch::other_boot);
  EXPECT_EQ(symbols.name_at(0xfffe1104, ""), "schedule");
  EXPECT_EQ(symbols.name_at(0xfffe9004, "[snd_pcm]"), "");
}

TEST_F(Kallsyms, MayBeHidden) {
  EXPECT_EQ(load(0, "00000000 T _text\n").match(), KernelMatch::hidden);
}

TEST(KernelSymbols, OfAnotherKernelNameNothing) {
  const KernelSymbols symbols({.build_id = "0123456789abcdef"}, {});
  EXPECT_EQ(symbols.match(), KernelMatch::other_kernel);
  EXPECT_EQ(symbols.name_at(0xffffffff81000100, ""), "");
}

TEST(NamedFile, IsNeverAPipeOrADevice) {
  const TemporaryFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_FALSE(open_named_file(folder / "pipe"));
  EXPECT_FALSE(open_named_file("/dev/zero"));
}

TEST(JitDump, TakesV8sElfHeaderOffItsLines) {
  using namespace std::string_literals;
  const auto words = [](std::initializer_list<uint64_t> values) {
    std::string bytes;
    for (const uint64_t value : values) append_little_endian(bytes, value);
    return bytes;
  };
  const auto record = [&](uint64_t type, const std::string& body) {
    return words({type | (16 + body.size()) << 32, 0}) + body;
  };
  const TemporaryFolder folder;
  write_file(folder / "dump", "DTiJ\1\0\0\0"s + words({40, 0xdeadbeef, 0, 0}) +
                                  record(2, words({0x1000, 2, 0x1040, 11}) + "a.js\0"s +
                                                words({0x1060, 22}) + "a.js\0"s) +
                                  record(0, words({0, 0x1000, 0x1000, 0x80, 1}) + "f\0"s));
  JitDump dump(File::open_for_reading(folder / "dump"));
  dump.catch_up();
  EXPECT_EQ(dump.last_frames_at(0x1010).at(0).line, 11);
  EXPECT_EQ(dump.last_frames_at(0x1030).at(0).line, 22);
}

}  // namespace
}  // namespace flamekit::test
