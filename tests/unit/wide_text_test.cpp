#include "base/wide_text.h"

#include <gtest/gtest.h>

#include <random>

#include "base/json_reader.h"
#include "support.h"

namespace flamekit::test {
namespace {

TEST(WideText, FindsEveryPlaceOfAByteInTextOfAnyLength) {
  std::mt19937 random(1);  // NOLINT(*-msc51-cpp): the same texts on every run
  for (size_t size = 0; size < 300; ++size) {
    for (const char byte : {';', '\0', '\xe9'}) {
      std::string text;
      std::vector<size_t> expected;
      while (text.size() < size) {
        if (random() % 4 == 0) expected.push_back(text.size());
        text += !expected.empty() && expected.back() == text.size() ? byte : 'a';
      }
      std::vector<size_t> found;
      for_each_place(text, byte, [&](size_t place) { found.push_back(place); });
      ASSERT_EQ(found, expected) << size;
    }
  }
}

TEST(WideText, SeesADifferenceInAnyByte) {
  for (size_t size = 1; size < 100; ++size) {
    const std::string text(size, 'a');
    ASSERT_TRUE(is_same_text(text, std::string(text)));
    ASSERT_FALSE(is_same_text(text, text + "a"));
    for (size_t at = 0; at < size; ++at) {
      std::string other = text;
      other[at] = 'b';
      ASSERT_FALSE(is_same_text(text, other)) << size << " " << at;
      ASSERT_EQ(common_prefix_size(text, other), at) << size;
    }
  }
}

TEST(WideText, NamesWithOneSketchStayApart) {
  const auto name = [](char middle) {
    return std::string(40, 'a') + middle + std::string(40, 'z');
  };
  ASSERT_EQ(sketch_of(name('1')), sketch_of(name('2')));
  LoadedProfile stacks = load(name('2') + ";" + name('1') + " 1\n" + name('1') + ";" + name('2') +
                              " 2\n" + name('2') + ";" + name('2') + " 4\n");
  EXPECT_EQ(write_as("folded", stacks), name('1') + ";" + name('2') + " 2\n" + name('2') + ";" +
                                            name('1') + " 1\n" + name('2') + ";" + name('2') +
                                            " 4\n");
  LoadedProfile spans = load(R"([{"ph":"X","ts":0,"dur":1,"name":")" + name('1') +
                             R"("},{"ph":"X","ts":1,"dur":2,"name":")" + name('2') + R"("}])");
  EXPECT_EQ(write_as("folded", spans), name('1') + " 1000\n" + name('2') + " 2000\n");
}

TEST(WideText, SkipsBracketsWhereverTheyLie) {
  for (size_t padding = 0; padding < 40; ++padding) {
    const std::string value = "[" + std::string(padding, '1') + R"(,{"]\"}":[[],"[\\"]},2])";
    const std::string text = value + ",[0,0,0,0,0,0,0,0,0]";
    JsonReader json(text);
    json.skip();
    ASSERT_EQ(json.offset(), value.size()) << padding;
  }
}

}  // namespace
}  // namespace flamekit::test
