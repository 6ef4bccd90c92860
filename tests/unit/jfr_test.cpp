// What the JDK at hand cannot record: other producers' events, rare encodings and damage.
#include <gtest/gtest.h>

#include "base/text.h"
#include "jfr_recording.h"
#include "support.h"

namespace flamekit::test {
namespace {

class Jfr : public testing::Test {
 protected:
  static std::string stacks_in(const std::string& bytes, const ViewOptions& view = {},
                               const ReadOptions& read = {}) {
    LoadedProfile loaded = load(bytes, {.read = read});
    return write_as("folded", loaded, view);
  }
  std::string stacks(const std::string& metric = "") const {
    return stacks_in(chunk_.bytes(), {metric});
  }

  static std::string messages_of(const std::string& bytes) {
    const LoadedProfile loaded = load(bytes);
    std::string text;
    for (const Diagnostic& entry : loaded.diagnostics.entries()) text += entry.message() + "\n";
    return text;
  }

  JfrChunk chunk_;
  const uint64_t work_ = chunk_.trace({"a/App work ()V Inlined", "a/App main ()V Interpreted"});
  const uint64_t idle_ = chunk_.trace({"a/App idle ()V Native"});
};

TEST_F(Jfr, NamesJavaAndNativeFrames) {
  chunk_.sample(chunk_.trace({" do_futex ()L; Kernel", "libjvm.so _ZN2os4parkEv ()L; C++",
                              "a/App$$Lambda$7/0x00007f01.123 run (I)V Inlined"}));
  LoadedProfile loaded = load(chunk_.bytes());
  loaded.profile.spells_kinds = true;
  EXPECT_EQ(write_as("folded", loaded), "a.App$$Lambda.run_[j];os::park;do_futex_[k] 1\n");
  loaded = load(chunk_.bytes(), {.names = {NameStyle::raw}});
  EXPECT_EQ(write_as("folded", loaded),
            "a.App$$Lambda$7.0x00007f01.123.run(I)V;_ZN2os4parkEv;do_futex 1\n");
}

TEST_F(Jfr, ReadsEveryEncodingOfText) {
  const uint64_t pooled = chunk_.constant("java.lang.String", JfrChunk::text("pooled"));
  for (const std::string& name :
       {JfrChunk::numbers({2, pooled}), std::string("\5\2l\xe9"),
        JfrChunk::numbers({4, 4, 'u', 0xd83d, 0xde00, 0xd800}),
        JfrChunk::text("m한\xed\xa0\xbd\xed\xb8\x80"), std::string("\1")}) {
    const std::string thread = JfrChunk::text("os") + JfrChunk::number(0) + name + "\x09";
    chunk_.sample(0, "", chunk_.constant("Thread", thread));
  }
  EXPECT_EQ(stacks_in(chunk_.bytes(), {.root = RootBy::thread}),
            "lé (9) 1\nm한😀 (9) 1\nos (9) 1\npooled (9) 1\nu😀\uFFFD (9) 1\n");
}

TEST_F(Jfr, TimesEventsByTheChunksClock) {
  chunk_.declare("jdk.JavaMonitorEnter",
                 {"startTime:long", "duration:long", "stackTrace:Trace*", "monitorClass:Class*"});
  // The second started before the clock's zero, which takes all nine bytes.
  for (const int64_t ticks : {1500, -1000}) {
    chunk_.event("jdk.JavaMonitorEnter",
                 JfrChunk::numbers({21, work_, chunk_.java_class("[[La/Lock;")}),
                 static_cast<uint64_t>(ticks));
  }
  EXPECT_EQ(stacks(), "a.App.main;a.App.work;a.Lock[][] 84\n");
  const std::optional<TimeRange> range = load(chunk_.bytes()).profile.time_range;
  EXPECT_EQ(range->first, JfrChunk::kStartTime - 4000);
  EXPECT_EQ(range->last, JfrChunk::kStartTime + 1000);
}

TEST_F(Jfr, KeepsWallSamplesApartFromCpuSamples) {
  chunk_.declare("profiler.WallClockSample",
                 {"startTime:long", "stackTrace:Trace*", "samples:int"});
  chunk_.sample(work_);
  chunk_.sample(idle_, "STATE_SLEEPING");
  chunk_.event("profiler.WallClockSample", JfrChunk::numbers({idle_, 4}));
  chunk_.setting("jdk.ActiveRecording", "event", "cpu");
  chunk_.setting("jdk.ExecutionSample", "interval", "0");
  chunk_.setting("jdk.ExecutionSample", "wall", "300");
  EXPECT_EQ(stacks(), "a.App.main;a.App.work 1\n");
  EXPECT_EQ(stacks("cpu"), "a.App.main;a.App.work 10000000\n");
  EXPECT_EQ(stacks("wall"), "a.App.idle 1500\n");
}

TEST_F(Jfr, TakesNoCountOfOtherEventsForATime) {
  chunk_.setting("jdk.ActiveRecording", "event", "cache-misses");
  chunk_.setting("jdk.ExecutionSample", "interval", "1000");
  chunk_.sample(work_);
  EXPECT_FALSE(load(chunk_.bytes()).profile.find_metric("cpu"));
}

TEST_F(Jfr, CountsNoAllocationTwice) {
  chunk_.declare("jdk.ObjectAllocationInNewTLAB",
                 {"startTime:long", "stackTrace:Trace*", "allocationSize:long", "tlabSize:long"});
  chunk_.event("jdk.ObjectAllocationInNewTLAB", JfrChunk::numbers({idle_, 16, 4096}));
  EXPECT_EQ(stacks("alloc"), "a.App.idle 4096\n");

  chunk_.declare("jdk.ObjectAllocationSample",
                 {"startTime:long", "stackTrace:Trace*", "objectClass:Class*", "weight:long"});
  chunk_.event("jdk.ObjectAllocationSample",
               JfrChunk::numbers({idle_, chunk_.java_class("[I"), 4000}));
  EXPECT_EQ(stacks("alloc"), "a.App.idle;int[] 4000\n");
  EXPECT_EQ(stacks("alloc-tlab"), "a.App.idle 4096\n");
}

TEST_F(Jfr, GivesEachChunkItsOwnKeysButKeepsTheSettings) {
  chunk_.setting("jdk.ExecutionSample", "period", "20 ms");
  chunk_.sample(work_);
  JfrChunk next;
  const uint64_t other = next.trace({"B g ()V Inlined", "B f ()V Inlined"});
  ASSERT_EQ(other, work_);
  next.sample(other);
  EXPECT_EQ(stacks_in(chunk_.bytes() + next.bytes(), {"cpu"}),
            "B.f;B.g 20000000\na.App.main;a.App.work 20000000\n");
}

TEST_F(Jfr, SaysWhatTheRecordingLacks) {
  chunk_.declare("my.Request", {"startTime:long", "stackTrace:Trace*"});
  chunk_.event("my.Request", JfrChunk::number(work_));
  chunk_.sample(chunk_.trace({"A deep ()V Inlined"}, true));
  chunk_.sample(9999);
  EXPECT_EQ(stacks(), "A.deep 1\n[no stack] 1\n");
  const std::string messages = messages_of(chunk_.bytes());
  for (const char* part : {"stackdepth=", "lacks an event's stack", "stacks: my.Request"}) {
    EXPECT_TRUE(contains(messages, part)) << messages;
  }
}

TEST_F(Jfr, KeepsTheWholeChunksOfACutOffFile) {
  chunk_.sample(idle_);
  const std::string whole = chunk_.bytes();
  const std::string cut = whole + whole.substr(0, whole.size() - 1);
  EXPECT_EQ(stacks_in(cut), "a.App.idle 1\n");
  EXPECT_TRUE(contains(messages_of(cut), "the input ends in the middle of a record"));
}

TEST_F(Jfr, ReadsOnAfterAChunkWithAnEndlessValue) {
  chunk_.sample(idle_);
  JfrChunk endless;
  endless.declare("Loop", {"inner:Loop"});
  endless.constant("Loop", "");
  const std::string bytes = endless.bytes() + chunk_.bytes();
  EXPECT_EQ(stacks_in(bytes), "a.App.idle 1\n");
  EXPECT_TRUE(contains(messages_of(bytes), "a value is nested too deeply"));
}

TEST_F(Jfr, GivesAProfileOrAnErrorWhicheverByteIsWrong) {
  const std::string whole = read_file(data_path("fixtures/jfr/jdk17.jfr"));
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << at % 8));
    ASSERT_NO_THROW(error_of([&] { stacks_in(bytes); })) << "byte " << at;
  }
}

TEST_F(Jfr, RefusesOraclesOldFormat) {
  EXPECT_TRUE(contains(error_of([] { load({"FLR\0\0\0\0\x09", 8}); }), "Oracle's JDK 7 and 8"));
}

TEST_F(Jfr, ForgetsTheOptionsOfAnEarlierRecording) {
  chunk_.setting("jdk.ActiveRecording", "event", "cpu");
  chunk_.setting("jdk.ExecutionSample", "wall", "300");
  JfrChunk next;
  next.setting("jdk.ExecutionSample", "period", "20 ms");
  next.sample(next.trace({"B f ()V Inlined"}), "STATE_RUNNABLE");
  EXPECT_EQ(stacks_in(chunk_.bytes() + next.bytes(), {"cpu"}), "B.f 20000000\n");
}

TEST_F(Jfr, ReadsOnAfterAnEventOfNoKnownType) {
  chunk_.declare("my.Lost", {"startTime:long"});  // type 15, which the metadata then calls 99
  chunk_.event("my.Lost", "");
  chunk_.sample(idle_);
  const std::string bytes = replace_all(chunk_.bytes(), JfrChunk::text("15"), JfrChunk::text("99"));
  EXPECT_EQ(stacks_in(bytes), "a.App.idle 1\n");
  EXPECT_TRUE(contains(messages_of(bytes), "of no known type"));
}

TEST_F(Jfr, NamesTheReceiverOfAVirtualCall) {
  for (const char* frame : {"a/Foo  ()L; Inlined", "[LB;  ()L; Inlined"}) {
    chunk_.sample(chunk_.trace({frame}));
  }
  EXPECT_EQ(stacks(), "B[] 1\na.Foo 1\n");
}

}  // namespace
}  // namespace flamekit::test
