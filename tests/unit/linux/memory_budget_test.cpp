// What bounds the work and the memory of a runtime's reader, whatever a process's memory holds.
#include <gtest/gtest.h>
#include <unistd.h>

#include "base/bytes.h"
#include "record/linux/ptrace/live_memory.h"
#include "record/runtimes/interleave.h"
#include "record/runtimes/jvm/java_walk.h"
#include "record/runtimes/python/code_cache.h"
#include "record/runtimes/python/thread_states.h"
#include "record/runtimes/runtimes.h"

namespace flamekit::test {
namespace {

namespace python = runtimes::python;

// Zeros, from address zero.
class MadeMemory final : public ProcessMemory {
 public:
  void put(uint64_t address, std::string_view bytes) {
    bytes_.replace(address, bytes.size(), bytes);
  }
  void put(uint64_t address, uint64_t word) {
    std::string bytes;
    append_little_endian(bytes, word);
    put(address, bytes);
  }

  uint64_t reads = 0;

 private:
  std::string_view rest_of_page(uint64_t address) override {
    ++reads;
    if (address >= bytes_.size()) return {};
    return std::string_view(bytes_).substr(address, kPageBytes - address % kPageBytes);
  }

  std::string bytes_ = std::string(size_t{16} << 20, '\0');
};

class MadeProcess : public testing::Test {
 protected:
  MadeMemory memory_;
  sampling::Machine machine_;
  ProfileBuilder profile_{Needs::everything()};
  Diagnostics diagnostics_;
  sampling::Session session_{machine_, {}, profile_, diagnostics_};
};

class PythonInMemory : public MadeProcess {
 protected:
  static constexpr uint64_t kRuntime = 0x1000;
  static constexpr uint64_t kInterpreter = 0x2000;
  static constexpr uint64_t kState = 0x3000;
  static constexpr uint64_t kActivation = 0x4000;
  static constexpr uint64_t kCode = 0x5000;
  static constexpr uint64_t kName = 0x6000;
  static constexpr uint64_t kFrames = 0x10'0000;
  static constexpr uint64_t kLineTable = 0xe0'0000;

  // One thread, whose frames all run the same code.
  void make_stack(uint64_t depth) {
    constexpr uint64_t kFrameBytes = 80;
    memory_.put(kState + *layout_.thread.activation, kActivation);
    memory_.put(kActivation + layout_.activation.frame, kFrames);
    for (uint64_t frame = kFrames; depth-- > 0; frame += kFrameBytes) {
      memory_.put(frame + layout_.frame.code, kCode);
      memory_.put(frame + layout_.frame.previous, depth > 0 ? frame + kFrameBytes : 0);
    }
  }

  // The code object is also its own type, and its name is also its file.
  void make_code(uint64_t line_table_bytes) {
    constexpr uint64_t kCompactAscii = 0b11001;
    memory_.put(kCode + layout_.object.type, kCode);
    memory_.put(kCode + layout_.object.type_name, kName + layout_.text.ascii_header);
    memory_.put(kCode + layout_.code.name, kName);
    memory_.put(kCode + layout_.code.file, kName);
    memory_.put(kCode + layout_.code.line_table, kLineTable);
    memory_.put(kName + layout_.text.length, 4);
    memory_.put(kName + layout_.text.state, kCompactAscii << layout_.text.kind_bit);
    memory_.put(kName + layout_.text.ascii_header, "code");
    memory_.put(kLineTable + layout_.bytes.size, line_table_bytes);
  }

  std::optional<FrameId> locate(uint64_t instruction) {
    return codes_.locate(memory_, {kCode, kCode + layout_.code.bytecode + 2 * instruction});
  }

  python::Layout layout_ = *python::find_layout({0x030c00f0}, memory_, kRuntime);
  python::CodeCache codes_{layout_, session_};
};

TEST_F(PythonInMemory, TheDeepestStackIsWithinTheBudget) {
  constexpr size_t kDepth = 1 << 17;
  make_stack(kDepth);
  make_code(0);
  std::vector<python::RawFrame> frames;
  size_t located = 0;
  codes_.start_sample();
  EXPECT_TRUE(memory_.within_budget([&] {
    python::FrameChain(layout_).walk(memory_, kState, nullptr, frames);
    for (const python::RawFrame& frame : frames) located += codes_.locate(memory_, frame) ? 1U : 0U;
  }));
  EXPECT_EQ(located, kDepth);
}

// From 3.13 on, each of 50,000 states would be followed through 131,072 frames.
TEST_F(PythonInMemory, CyclesOfThreadsAndOfFramesSpendTheBudget) {
  layout_.thread = {.next = 8, .frame = 72};
  memory_.put(kRuntime + layout_.first_interpreter, kInterpreter);
  memory_.put(kInterpreter + layout_.interpreter.first_thread, kState);
  memory_.put(kState + layout_.thread.next, kState);
  memory_.put(kState + *layout_.thread.frame, kFrames);
  memory_.put(kFrames + layout_.frame.previous, kFrames);
  python::ThreadStates states(layout_, kRuntime);
  EXPECT_FALSE(memory_.within_budget([&] { states.search({{}, memory_}, {}, true); }));
  EXPECT_LE(memory_.reads, ProcessMemory::kReadsInBudget);
}

TEST_F(PythonInMemory, SearchingAHugeLineTableSpendsTheBudget) {
  make_code(1 << 20);
  memory_.put(kLineTable + layout_.bytes.data, std::string(1 << 20, '\x87'));
  codes_.start_sample();
  EXPECT_FALSE(memory_.within_budget([&] {
    for (uint64_t instruction = 0; instruction < 1000; ++instruction) locate(instruction);
  }));
}

TEST_F(PythonInMemory, CodeWithEverMoreInstructionsIsForgotten) {
  using runtimes::CacheMeter;
  make_code(0);
  codes_.start_sample();
  const std::optional<FrameId> first = locate(0);
  ASSERT_TRUE(first);
  memory_.put(kName + layout_.text.length, 2);  // which is not looked at while the code is known
  codes_.start_sample();
  EXPECT_EQ(locate(0), first);
  for (uint64_t i = 0; i < CacheMeter::kMostBytes / CacheMeter::kSlotBytes; ++i) locate(i);
  codes_.start_sample();
  EXPECT_NE(locate(0), first);
}

TEST_F(MadeProcess, SearchesForHostsThatAreNotThereSpendTheBudget) {
  constexpr uint64_t kDepth = 500;
  runtimes::Interleaver interleaver(session_, {}, nullptr);
  const auto can_weave = [&](uint64_t first_host) {
    std::vector<sampling::WalkedFrame> native;
    std::vector<runtimes::InterpretedFrame> interpreted;
    for (uint64_t i = 0; i < kDepth; ++i) {
      native.push_back({.stack_pointer = 0x1000 + 8 * i});
      interpreted.push_back({.host = first_host + 8 * i});
    }
    return memory_.within_budget([&] {
      memory_.spend(ProcessMemory::kReadsInBudget - kDepth);
      interleaver.weave(memory_, interpreted, native);
    });
  };
  EXPECT_TRUE(can_weave(0x1000));
  EXPECT_FALSE(can_weave(0x9000));
}

TEST_F(MadeProcess, InlinedJavaCallsCountTowardsTheDepth) {
  namespace jvm = runtimes::jvm;
  constexpr uint64_t kMethod = 0x1000;  // and also its constant part, its pool and its class
  constexpr uint64_t kSymbol = 0x2000;
  constexpr uint64_t kBlobName = 0x3000;
  constexpr uint64_t kScopes = 0x4000;
  constexpr uint64_t kPlaces = 0x5000;
  constexpr uint64_t kSegmentMap = 0x6000;
  constexpr uint64_t kBlob = 0x7000;
  constexpr uint64_t kStack = 0x8000;
  constexpr uint64_t kInlined = 60;
  const auto word = [](uint64_t index) { return jvm::Field{8 * index, 8}; };
  const auto put_words = [&](uint64_t address, const std::vector<uint64_t>& words) {
    for (size_t i = 0; i < words.size(); ++i) memory_.put(address + 8 * i, words[i]);
  };
  const jvm::Layout layout{.release = 17,
                           .methods = {.constant_part = word(0),
                                       .pool = word(0),
                                       .name_index = word(1),
                                       .signature_index = word(1),
                                       .pool_holder = word(0),
                                       .class_name = word(2),
                                       .symbol_length = word(0),
                                       .symbol_body = word(1)},
                           .code = {.heaps = {{kBlob, kStack, kSegmentMap, 12}},
                                    .block_is_used = word(0),
                                    .name = word(0),
                                    .size = word(1),
                                    .frame_words = word(2),
                                    .method = word(3),
                                    .metadata = {word(3)},
                                    .scopes = {word(4)},
                                    .places = {word(5)},
                                    .places_end = {word(6)},
                                    .place_bytes = 16,
                                    .place_pc = word(0),
                                    .place_scope = word(1)}};
  put_words(kMethod, {kMethod, 2, kSymbol});
  put_words(kSymbol, {1, '('});
  memory_.put(kBlobName, "nmethod");
  for (uint64_t scope = 1; scope <= kInlined; ++scope) {
    memory_.put(kScopes + 3 * scope, 3 * (scope - 1) | 0x10100);  // its caller, method and bytecode
  }
  put_words(kPlaces, {0x1000, 3 * kInlined});
  put_words(kBlob, {kBlobName, 0x1000, 1, kMethod, kScopes, kPlaces, kPlaces + 16});
  put_words(kStack, std::vector<uint64_t>(40'000, kBlob + 0x100));

  jvm::Methods methods(layout, session_);
  jvm::CodeCache code(layout, methods);
  const jvm::Glance glance{memory_, 1};
  std::vector<FrameId> frames;
  jvm::JavaWalk(layout, methods, code, glance, frames).from_call({kBlob + 0x100, kStack});
  EXPECT_EQ(frames.size(), ((1 << 17) / kInlined + 1) * kInlined);
}

TEST(MemoryBudget, CountsLongReadsByTheirBytesAndEndsWithItsSample) {
  constexpr uint64_t kMegabyte = 1 << 20;
  MadeMemory memory;
  uint64_t copied = 0;
  EXPECT_FALSE(memory.within_budget([&] {
    while (memory.bytes(0, kMegabyte)) copied += kMegabyte;
  }));
  EXPECT_LE(copied, ProcessMemory::kReadsInBudget * ProcessMemory::kBytesPerRead);
  EXPECT_TRUE(memory.bytes(0, kMegabyte));
  EXPECT_TRUE(memory.within_budget([&] { memory.bytes(0, kMegabyte); }));
}

// Whether the pages can be read makes no difference.
TEST(MemoryBudget, HasRoomForThreePagesOfEachOf20000ThreadsButNotForEndlessSystemCalls) {
  LiveMemory memory;
  memory.turn_to(getpid(), {});
  const auto can_fetch = [&](uint64_t pages) {
    return memory.within_budget([&] {
      for (uint64_t page = 0; page < pages; ++page) memory.word(page * ProcessMemory::kPageBytes);
    });
  };
  EXPECT_TRUE(can_fetch(60'000));
  EXPECT_FALSE(can_fetch(400'000));
}

TEST(MemoryBudget, LeavesASampleThatWasCutShortItsLeaf) {
  MadeMemory memory;
  sampling::WalkedStack stack{.frames = {{.address = 7}, {.address = 8}}};
  EXPECT_FALSE(runtimes::read_within_budget(memory, stack, [&] {
    stack.frames.clear();
    memory.spend(ProcessMemory::kReadsInBudget + 1);
  }));
  ASSERT_EQ(stack.frames.size(), 1U);
  EXPECT_EQ(stack.frames.front().address, 7U);
}

}  // namespace
}  // namespace flamekit::test
