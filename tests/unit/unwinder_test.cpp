// The unwinder on constructed stacks, so that both architectures are tested on any machine.
#include "symbols/unwinder.h"

#include <gmock/gmock.h>

#include <map>

#include "base/bytes.h"

namespace flamekit::test {
namespace {

using testing::ElementsAre;

// Functions are 0x1000 bytes long, and all lie under 0x10000.
class Unwinding : public testing::Test {
 protected:
  static constexpr uint64_t kStack = 0x7000'0000;
  static constexpr RegisterNumber kArmFp = 29;
  static constexpr RegisterNumber kArmSp = 31;

  // As after `stp x29, x30, [sp, -size]!`.
  static UnwindRule arm_frame(int64_t size) {
    return {{kArmSp, size},
            word_at(kFrameAddress, 8 - size),
            {{kArmFp, word_at(kFrameAddress, -size)}}};
  }

  UnwindEnd unwind(Architecture architecture, const std::vector<uint64_t>& words) {
    std::string stack;
    for (const uint64_t word : words) append_little_endian(stack, word);
    state_.stack = stack;
    state_.registers[roles_of(architecture).stack_pointer] = kStack;
    const auto code_at = [this](uint64_t address) {
      const auto rule = rules_.find(address / 0x1000 * 0x1000);
      return CodeAtAddress{address < 0x10000, rule != rules_.end() ? &rule->second : nullptr};
    };
    addresses_.clear();
    return Unwinder(architecture).unwind(state_, code_at, addresses_);
  }

  std::map<uint64_t, UnwindRule> rules_{{0x9000, {}}};  // the thread's first function
  ThreadState state_{.program_counter = 0x1010};
  std::vector<uint64_t> addresses_;
};

TEST_F(Unwinding, Arm64LeafReturnsThroughItsLinkRegister) {
  rules_[0x1000] = entry_rule(Architecture::arm64);
  rules_[0x2000] = arm_frame(32);
  state_.registers[kArm64LinkRegister] = 0x2020;
  EXPECT_EQ(unwind(Architecture::arm64, {0, 0x9030, 0, 0}), UnwindEnd::root);
  EXPECT_THAT(addresses_, ElementsAre(0x1010, 0x201f, 0x902f));
}

TEST_F(Unwinding, Arm64ReturnAddressesLoseTheirSignatures) {
  rules_[0x1000] = arm_frame(16);
  EXPECT_EQ(unwind(Architecture::arm64, {0, 0x002a'0000'0000'9030}), UnwindEnd::root);
  EXPECT_THAT(addresses_, ElementsAre(0x1010, 0x902f));
}

TEST_F(Unwinding, Arm64SignaturesAreLongerInASmallerAddressSpace) {
  rules_[0x1000] = arm_frame(16);
  for (const unsigned bits : {47U, 42U, 39U, 36U}) {
    const uint64_t signature = (uint64_t{1} << 55) - (uint64_t{1} << bits);
    EXPECT_EQ(unwind(Architecture::arm64, {0, signature | 0x9030}), UnwindEnd::root) << bits;
    EXPECT_THAT(addresses_, ElementsAre(0x1010, 0x902f)) << bits;
  }
  EXPECT_EQ(unwind(Architecture::arm64, {0, 0x8'0000'9030}), UnwindEnd::lost);
}

TEST_F(Unwinding, Arm64FindsItsStackPointerAgainAfterJitCode) {
  // The JIT's record lies at the bottom of a frame of 48 bytes.
  rules_[0x2000] = arm_frame(32);
  state_.registers[kArmFp] = kStack;
  EXPECT_EQ(unwind(Architecture::arm64, {kStack + 48, 0x2020, 7, 7, 7, 7, 0, 0x9030, 7, 7}),
            UnwindEnd::root);
  EXPECT_THAT(addresses_, ElementsAre(0x1010, 0x201f, 0x902f));
}

TEST_F(Unwinding, Arm64ResumesWhereASignalInterrupted) {
  rules_[0x1000] = rules_[0x3000] = entry_rule(Architecture::arm64);
  rules_[0x2000] = arm64_signal_rule();
  state_.registers[kArm64LinkRegister] = 0x2800;
  std::vector<uint64_t> words(80);
  constexpr size_t kX0 = 39;
  words[kX0 + 30] = 0x9030;
  words[kX0 + 31] = kStack + 600;
  words[kX0 + 32] = 0x3000;
  EXPECT_EQ(unwind(Architecture::arm64, words), UnwindEnd::root);
  EXPECT_THAT(addresses_, ElementsAre(0x1010, 0x2800, 0x3000, 0x902f));
}

TEST_F(Unwinding, KeepsARegisterThatAnEpilogueHasPopped) {
  rules_[0x1000] = {{7, 8}, word_at(kFrameAddress, -8), {{6, word_at(kFrameAddress, -16)}}};
  state_.registers[6] = kStack + 8;
  EXPECT_EQ(unwind(Architecture::x86_64, {0x2020, 0, 0x9030}), UnwindEnd::root);
  EXPECT_THAT(addresses_, ElementsAre(0x1010, 0x201f, 0x902f));
}

TEST_F(Unwinding, SaysWhyItStops) {
  rules_[0x1000] = entry_rule(Architecture::x86_64);
  EXPECT_EQ(unwind(Architecture::x86_64, {0xdead'0000}), UnwindEnd::lost);
  EXPECT_THAT(addresses_, ElementsAre(0x1010));
  EXPECT_EQ(unwind(Architecture::x86_64, {0x1020}), UnwindEnd::not_copied);
  state_.is_stack_cut = true;
  EXPECT_EQ(unwind(Architecture::x86_64, {0x1020}), UnwindEnd::stack_cut);
  EXPECT_THAT(addresses_, ElementsAre(0x1010, 0x101f));
}

TEST_F(Unwinding, GoesOnAlongTheKernelsChainPastTheCopy) {
  const uint64_t chain[] = {0x2020, 0x3030, 0x9030};
  state_.frame_pointer_chain = chain;
  state_.is_stack_cut = true;
  state_.registers[6] = kStack;
  EXPECT_EQ(unwind(Architecture::x86_64, {kStack + 4096, 0x2020}), UnwindEnd::chained);
  EXPECT_THAT(addresses_, ElementsAre(0x1010, 0x201f, 0x302f, 0x902f));
}

TEST_F(Unwinding, StopsAtAFramePointerThatLeadsBack) {
  state_.registers[6] = kStack;
  EXPECT_EQ(unwind(Architecture::x86_64, {kStack, 0x1020}), UnwindEnd::lost);
  EXPECT_THAT(addresses_, ElementsAre(0x1010, 0x101f));
}

}  // namespace
}  // namespace flamekit::test
