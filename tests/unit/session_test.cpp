// The sampling engine, fed as a sampler without perf's records would feed it.
#include "sampling/session.h"

#include <gtest/gtest.h>

#include <map>

#include "support.h"

namespace flamekit::test {
namespace {

// One thread, with three libraries that are not on this machine, so frames are named after them.
class OtherSampler : public testing::Test {
 protected:
  static constexpr sampling::TaskIds kTask{7, 7};

  OtherSampler() {
    session_.tasks().rename(kTask, "mill");
    session_.map({.task = kTask, .start = 0xa000, .size = 0x1000, .path = "/absent/a"});
    session_.map({.task = kTask, .start = 0xb000, .size = 0x1000, .path = "/absent/b"});
    session_.map({.task = kTask, .start = 0xc000, .size = 0x1000, .path = "/absent/c"});
  }

  std::string fold(const sampling::ThreadStack& stack) {
    session_.samples().add({sampling::EventId{}, session_.tasks().track_of(kTask), 1000, 250},
                           session_.locate(kTask.pid, stack, std::nullopt));
    IdVector<sampling::EventId, std::string> events;
    events.add("cpu-clock");
    session_.finish(events);
    LoadedProfile loaded = complete_profile({std::move(profile_).finish(), {{"input"}}}, {});
    return write_as("folded", loaded);
  }

 private:
  sampling::Machine machine_{.architecture = Architecture::x86_64};
  ProfileBuilder profile_{LoadOptions().reading_needs()};
  Diagnostics diagnostics_;
  sampling::Session session_{machine_, {}, profile_, diagnostics_};
};

TEST_F(OtherSampler, GivesAChainOfAddresses) {
  const uint64_t chain[] = {0xc010, 0xb010, 0xa010};
  EXPECT_EQ(fold({.chain = chain}), "mill;[a];[b];[c] 250\n");
}

TEST_F(OtherSampler, GivesRegistersAndReadsMemoryOnDemand) {
  // Two frame records, a megabyte apart: the caller's frame pointer, then the return address.
  const std::map<uint64_t, uint64_t> memory{
      {0x7000'0010, 0x7010'0000}, {0x7000'0018, 0xb010}, {0x7010'0000, 0}, {0x7010'0008, 0xa010}};
  const auto word_at = [&](uint64_t address) -> std::string_view {
    if (!memory.contains(address)) return {};
    return {reinterpret_cast<const char*>(&memory.at(address)), sizeof(uint64_t)};
  };
  ThreadState state{.program_counter = 0xc010, .read_memory = word_at};
  state.registers[roles_of(Architecture::x86_64).stack_pointer] = 0x7000'0000;
  state.registers[roles_of(Architecture::x86_64).frame_pointer] = 0x7000'0010;
  EXPECT_EQ(fold({.state = &state}), "mill;[a];[b];[c] 250\n");
}

}  // namespace
}  // namespace flamekit::test
