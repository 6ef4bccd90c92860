// The parts of the preloaded library that are arithmetic.
#include <gtest/gtest.h>

#include <cmath>

#include "preload/linux/byte_sampler.h"
#include "preload/linux/channel.h"

namespace flamekit::test {
namespace {

TEST(ByteSampler, PicksEachSizeWithItsChanceWhateverCameBefore) {
  constexpr uint32_t kInterval = 4096;
  constexpr int kRounds = 400'000;
  constexpr uint64_t kSizes[] = {64, 4096, 1000, 12'000};
  preload::ByteSampler sampler{};
  sampler.seed(1);
  sampler.draw(kInterval);
  std::array<int, std::size(kSizes)> picked{};
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < picked.size(); ++i) {
      if (sampler.passes(kSizes[i])) continue;
      ++picked[i];
      sampler.draw(kInterval);
    }
  }
  for (size_t i = 0; i < picked.size(); ++i) {
    const double chance = -std::expm1(-static_cast<double>(kSizes[i]) / kInterval);
    EXPECT_NEAR(picked[i], kRounds * chance, 3 * std::sqrt(kRounds * chance * (1 - chance)));
  }
}

TEST(HeapChannel, AMessageThatPassesTheEndIsFollowedFromTheStart) {
  using preload::Channel;
  constexpr uint64_t kEnd = Channel::kRingBytes;
  EXPECT_EQ(Channel::after(0, 1), sizeof(preload::Message) + 8);
  EXPECT_EQ(Channel::after(kEnd - 8, Channel::kMostLength), kEnd);
  EXPECT_EQ(Channel::after(2 * kEnd - sizeof(preload::Message), 0), 2 * kEnd);
}

}  // namespace
}  // namespace flamekit::test
