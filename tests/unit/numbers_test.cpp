// Weights, and how amounts are read and written.
#include <gtest/gtest.h>

#include <cmath>

#include "base/text.h"
#include "model/units.h"
#include "support.h"

namespace flamekit::test {
namespace {

std::string reprinted(std::string_view text, int shift = 0) {
  const std::optional<Weight> weight = Weight::parse(text, shift);
  return weight ? weight->to_string() : "invalid";
}

Weight weight_of(std::string_view text) { return Weight::parse(text).value_or(Weight::limit()); }

TEST(Weight, ReadsDecimalsExactly) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {"0", "0"},
      {"-0.0", "0"},
      {"+007", "7"},
      {".5", "0.5"},
      {"5.", "5"},
      {"-12.750", "-12.75"},
      {"1.5e6", "1500000"},
      {"25E-3", "0.025"},
      {"1e+2", "100"},
      {"9223372036854775807", "9223372036854775807"},
      {"-18446744073709551617", "-18446744073709551617"},
      {"1e25", "10000000000000000000000000"},
      {"0.0000000000005", "0.000000000001"},
      {"0.00000000000049", "0"},
      {"0.9999999999999", "1"},
      {"1e-300", "0"},
  };
  for (const auto& [text, expected] : kCases) EXPECT_EQ(reprinted(text), expected) << text;
}

TEST(Weight, RefusesWhatIsNotOneNumberWithinTheLimit) {
  for (const std::string_view text : {"", "-", ".", "e5", "1e", "--1", "1e+-2", "1.2.3", "1,000",
                                      " 1", "1 ", "0x10", "nan", "inf", "1.1e25", "1e99999"}) {
    EXPECT_EQ(reprinted(text), "invalid") << text;
  }
}

TEST(Weight, ShiftsByPowersOfTen) {
  EXPECT_EQ(reprinted("1.25", 9), "1250000000");
  EXPECT_EQ(reprinted("12", -3), "0.012");
}

TEST(Weight, AddsWithoutRounding) {
  EXPECT_EQ(weight_of("0.1") + weight_of("0.2"), weight_of("0.3"));
  EXPECT_EQ(Weight(INT64_MAX) + Weight(1), weight_of("9223372036854775808"));
  EXPECT_EQ((Weight(2) - Weight(5)).magnitude(), Weight(3));
}

TEST(Weight, BecomesAnIntegerOnlyIfItFits) {
  EXPECT_EQ(weight_of("-2.9").to_integer(), -2);
  EXPECT_EQ(Weight(INT64_MIN).to_integer(), INT64_MIN);
  EXPECT_EQ((Weight(INT64_MAX) + Weight(1)).to_integer(), std::nullopt);
}

TEST(Weight, TakesAnyDouble) {
  EXPECT_EQ(Weight::from_double(-0.1), weight_of("-0.1"));
  EXPECT_EQ(Weight::from_double(std::nan("")), Weight());
  EXPECT_EQ(Weight::from_double(HUGE_VAL), Weight::limit());
  EXPECT_EQ(Weight::from_double(-HUGE_VAL), Weight() - Weight::limit());
}

TEST(Weight, HasNoShareOfNothing) {
  EXPECT_EQ(share(Weight(1), Weight(4)), 0.25);
  EXPECT_EQ(share(Weight(1), Weight()), 0);
}

TEST(Units, SecondsKeepEveryNanosecond) {
  EXPECT_EQ(parse_seconds("1798182202.117521999"), 1'798'182'202'117'521'999);
  EXPECT_EQ(parse_seconds("3270.379131"), 3'270'379'131'000);
  EXPECT_EQ(parse_seconds("1e10"), std::nullopt);
}

TEST(Units, TimeHasBothSpellingsOfMicro) {
  for (const std::string_view unit : {"us", "\u00b5s", "\u03bcs"}) {
    EXPECT_EQ(nanosecond_shift(unit), 3) << unit;
  }
  EXPECT_EQ(nanosecond_shift("bytes"), std::nullopt);
}

TEST(Units, AnAmountNamesItsMetricOnce) {
  EXPECT_EQ(describe_amount(Weight(7), "samples", "samples"), "7 samples");
  EXPECT_EQ(describe_amount(Weight(7), "cpu-clock", "samples"), "7 samples of cpu-clock");
  EXPECT_EQ(describe_amount(Weight(7), "Ir", "instructions"), "7 instructions (Ir)");
}

TEST(Units, AmountsAreWrittenAsInTheSharedVectors) {
  const std::string table = read_file(data_path("vectors/quantities.tsv"));
  std::string_view rows = table;
  ASSERT_EQ(take_line(rows), "amount\tunit\ttext");
  while (!rows.empty()) {
    std::string_view row = take_line(rows);
    const Weight amount = weight_of(take_until(row, '\t'));
    const std::string_view unit = take_until(row, '\t');
    EXPECT_EQ(unit == "share" ? format_share(amount.to_double()) : format_quantity(amount, unit),
              row)
        << amount << " " << unit;
  }
}

}  // namespace
}  // namespace flamekit::test
