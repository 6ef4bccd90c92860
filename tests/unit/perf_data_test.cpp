// perf.data with what this machine cannot record, constructed record by record.
#include <gmock/gmock.h>

#include "base/bytes.h"
#include "support.h"
#include "symbols/jit_dump.h"

namespace flamekit::test {
namespace {

using testing::HasSubstr;

class Packer {
 public:
  explicit Packer(std::endian order = std::endian::little) : order_(order) {}

  // Numbers take their own size, and text is copied.
  template <class... Fields>
  std::string operator()(const Fields&... fields) const {
    std::string bytes;
    (append(bytes, fields), ...);
    return bytes;
  }

  std::string words(const std::vector<uint64_t>& values) const {
    std::string bytes;
    for (const uint64_t value : values) append(bytes, value);
    return bytes;
  }

 private:
  template <class Field>
  void append(std::string& bytes, const Field& field) const {
    if constexpr (std::is_integral_v<Field>) {
      append_little_endian(bytes, order_ == std::endian::big ? with_bytes_reversed(field) : field);
    } else {
      bytes += field;
    }
  }

  std::endian order_;
};

std::string padded(std::string text) { return text.append(8 - text.size() % 8, '\0'); }

// A recording in pipe mode. Events have the ids 1, 2 and so on, and all is of process 7.
class Recording {
 public:
  static constexpr uint64_t kKernel = uint64_t{0} - 128;
  static constexpr uint64_t kUser = uint64_t{0} - 512;

  struct EventShape {
    uint64_t config = 0;
    uint64_t fields = 0;
    uint64_t read_format = 0;
    uint64_t branch_type = 0;
    int extra_flag = 0;
  };

  explicit Recording(std::endian order = std::endian::little) : order_(order), pack_(order) {
    bytes_ = pack_.words({0x32454c4946524550, 16});
  }

  // Each sample has an id, a thread, a time, the fields that are asked for, and a chain.
  void event(const EventShape& shape) {
    uint64_t flags = 0;
    for (const int bit : {18, shape.extra_flag})
      flags |= uint64_t{1} << (order_ == std::endian::big ? 63 - bit : bit);
    raw(64, 0,
        pack_(1U, 80U,
              pack_.words({shape.config, 1, 0x10026 | shape.fields, shape.read_format, flags, 0, 0,
                           0, shape.branch_type, ++events_})));
  }

  void side(uint32_t type, uint16_t misc, uint64_t time, const std::string& body, int tid = 7) {
    raw(type, misc, pack_(body, 7, tid, time, uint64_t{1}));
  }
  void name(uint64_t time, const std::string& name) { side(3, 0, time, pack_(7, 7, padded(name))); }
  void map(uint64_t time, uint64_t start, const std::string& path) {
    side(1, 2, time, pack_(7, 7, pack_.words({start, 0x1000, 0}), padded(path)));
  }
  void sample(uint64_t time, const std::vector<uint64_t>& rest, uint64_t event = 1) {
    raw(9, 2, pack_(event, 7, 7, time, pack_.words(rest)));
  }
  void raw(uint32_t type, uint16_t misc, const std::string& body) {
    bytes_ += pack_(type, misc, static_cast<uint16_t>(body.size() + 8), body);
  }

  const Packer& pack() const { return pack_; }

  std::string fold(const std::string& metric = "", const SymbolOptions& symbols = {}) {
    LoadedProfile loaded = load(bytes_, {.read = {.symbols = symbols}});
    messages.clear();
    for (const Diagnostic& entry : loaded.diagnostics.entries()) messages += entry.message() + "\n";
    return write_as("folded", loaded, {.metric = metric});
  }

  std::string messages;

 private:
  std::endian order_;
  Packer pack_;
  std::string bytes_;
  uint64_t events_ = 0;
};

// Three libraries, a, b and c, at 0xa000, 0xb000 and 0xc000.
Recording mill(const Recording::EventShape& shape = {}, std::endian order = std::endian::little) {
  Recording recording(order);
  recording.event(shape);
  recording.name(1, "mill");
  for (const char* name : {"a", "b", "c"}) {
    recording.map(1, std::stoull(name, nullptr, 16) * 0x1000, std::string("/none/") + name);
  }
  return recording;
}

TEST(PerfData, ReadsBothByteOrders) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    Recording recording = mill({}, order);
    recording.sample(5, {3, Recording::kUser, 0xb010, 0xa010});
    EXPECT_EQ(recording.fold(), "mill;[a];[b] 1\n");
  }
}

TEST(PerfData, AppliesRecordsInTimeOrderAcrossARound) {
  Recording recording = mill();
  recording.sample(30, {1, 0xa010});
  recording.sample(10, {1, 0xa010});
  recording.raw(68, 0, "");
  recording.map(20, 0xa000, "/none/later");
  recording.name(20, "renamed");
  EXPECT_EQ(recording.fold(), "mill;[a] 1\nrenamed;[later] 1\n");
}

TEST(PerfData, AReturnAddressBelongsToItsCall) {
  Recording recording = mill();
  recording.sample(5, {2, 0xb000, 0xb000});
  EXPECT_EQ(recording.fold(), "mill;[a];[b] 1\n");
}

TEST(PerfData, ReadsLbrCallStacks) {
  Recording recording = mill({.fields = 1 << 11, .branch_type = 1 << 11 | 1 << 17});
  recording.sample(
      5, {3, Recording::kUser, 0xc010, 0xdead, 2, 0, 0xb000, 0xc000, 0, 0xa010, 0xb000, 0});
  EXPECT_EQ(recording.fold(), "mill;[a];[b];[c] 1\n");
}

TEST(PerfData, JoinsDeferredUserFramesToTheirSample) {
  Recording recording = mill();
  recording.sample(5, {4, Recording::kKernel, 0xffff'ffff'8100'0000, uint64_t{0} - 640, 99});
  recording.side(22, 2, 6, recording.pack().words({99, 2, 0xb010, 0xa010}));
  recording.sample(7, {4, Recording::kKernel, 0xffff'ffff'8100'0000, uint64_t{0} - 640, 100});
  EXPECT_EQ(recording.fold(), "mill;[a];[b];[kernel.kallsyms] 1\nmill;[kernel.kallsyms] 1\n");
  EXPECT_THAT(recording.messages, HasSubstr("another kernel or boot: 100% of 2 "));
}

TEST(PerfData, WeighsAGroupByWhatEachCounterGained) {
  Recording recording = mill({.fields = 1 << 4, .read_format = 4 | 8});
  recording.event({.config = 2});
  recording.sample(5, {2, 100, 1, 3, 2, 1, 0xa010});
  recording.sample(6, {2, 250, 1, 3, 2, 1, 0xb010});
  EXPECT_EQ(recording.fold(), "mill;[a] 100\nmill;[b] 150\n");
  EXPECT_EQ(recording.fold("page-faults"), "mill;[a] 3\n");
}

TEST(PerfData, AccountsForAllOfAThreadsTime) {
  constexpr uint16_t kOut = 1 << 13;
  Recording recording = mill({.extra_flag = 26});
  recording.event({.config = 3});
  recording.side(14, 0, 1, "");
  recording.sample(11, {1, 0xa010});
  recording.sample(15, {1, 0xb010}, 2);
  recording.side(14, kOut, 15, "");
  recording.side(14, 0, 115, "");
  recording.sample(121, {1, 0xc010});
  recording.side(4, 0, 123, recording.pack()(7, 1, 7, 1, uint64_t{123}));
  recording.side(14, kOut, 124, "");
  recording.name(900, "long after");
  EXPECT_EQ(recording.fold("off-cpu"), "mill;[b];[wait: other] 100\n");
  EXPECT_EQ(recording.fold("wall"),
            "mill;[a] 10\nmill;[b];[wait: other] 100\nmill;[c] 10\nmill;[not sampled] 2\n");
}

TEST(PerfData, NamesJitCodeAsOfEachSample) {
  const TemporaryFolder folder;
  const Packer pack;
  std::string dump = pack(0x4A695444, 1, 40, 62, 0, 7, pack.words({0, 0}));
  for (const auto& [time, name] : {std::pair(uint64_t{10}, "first"), {20, "second"}}) {
    dump += pack(0, 64, time, 7, 7, pack.words({0xe000, 0xe000, 0x100, time}), padded(name));
  }
  write_file(folder / "jit-7.dump", dump);
  Recording recording = mill({.extra_flag = 25});
  recording.map(2, 0xd000, "/run/jit-7.dump");
  recording.map(2, 0xe000, "//anon");
  recording.sample(15, {1, 0xe010});
  recording.map(21, 0xe000, "//anon");
  recording.sample(25, {1, 0xe010});
  EXPECT_EQ(recording.fold("", {.symfs = folder / ""}), "mill;first 1\nmill;second 1\n");
}

TEST(PerfData, WeighsBrokenStacksAsThePictureDoes) {
  constexpr uint64_t kPeriod = 1 << 8;
  std::vector<uint64_t> too_deep(130, 0xa010);
  too_deep[0] = 900;  // the period
  too_deep[1] = too_deep.size() - 2;
  Recording recording = mill({.fields = kPeriod});
  recording.sample(5, too_deep);
  for (uint64_t time = 6; time < 10; ++time) recording.sample(time, {25, 1, 0xb010});
  recording.fold();
  EXPECT_THAT(recording.messages, HasSubstr("limit on their frames: 90% of 1 µs of cpu-clock;"));
  EXPECT_THAT(recording.messages, HasSubstr("not here: 100% of 1 µs of cpu-clock (a 90%, b 10%);"));
}

TEST(PerfData, CountsLostSamplesOnce) {
  Recording recording = mill();
  recording.sample(5, {1, 0xa010});
  recording.side(2, 0, 6, recording.pack().words({1, 3}));
  recording.side(13, 0, 7, recording.pack().words({3}));
  recording.fold();
  EXPECT_THAT(recording.messages, HasSubstr("lost while recording: 3 of 4;"));
}

TEST(PerfData, ReadsOnAfterADamagedSample) {
  Recording recording = mill();
  recording.sample(5, {UINT64_MAX, 0xa010});
  recording.sample(6, {1, 0xb010});
  EXPECT_EQ(recording.fold(), "mill;[b] 1\n");
  EXPECT_THAT(recording.messages, HasSubstr("a list is longer than its record"));
}

TEST(PerfData, AppliesOffCpuTotalsLast) {
  Recording recording = mill();
  recording.sample(UINT64_MAX << 32, {1, 0xa010});
  EXPECT_EQ(recording.fold(), "mill;[a] 1\n");
}

TEST(PerfData, ReadsAnOffCpuSampleFromItsRawField) {
  Recording recording = mill({.config = 10, .fields = 1 << 10});
  const Packer& pack = recording.pack();
  recording.raw(78, 0, pack(pack.words({2, 1}), padded("offcpu-time")));
  recording.raw(9, 1,
                pack(uint64_t{1}, 0, 0, pack.words({5, 0}), 60, 7, 7,
                     pack.words({5000, 3, Recording::kUser, 0xb010, 0xa010, 0}), 0));
  EXPECT_EQ(recording.fold(), "mill;[a];[b] 5000\n");
}

// Process 7 has a second thread, 8, which waited. `ids` is the word that holds both.
std::string fold_wait(std::endian order, uint64_t time, uint64_t ids) {
  Recording recording = mill({.config = 10, .fields = 1 << 10}, order);
  const Packer& pack = recording.pack();
  recording.raw(78, 0, pack(pack.words({2, 1}), padded("offcpu-time")));
  recording.side(3, 0, 2, pack(7, 8, padded("waiter")));
  recording.raw(9, 1,
                pack(uint64_t{1}, 0, 0, pack.words({time, 0}), 60,
                     pack.words({ids, 5000, 3, Recording::kUser, 0xb010, 0xa010, 0}), 0));
  return recording.fold();
}

TEST(PerfData, FindsTheThreadThatWaitedWhicheverWayPerfPackedItsIds) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    for (const uint64_t time : {uint64_t{5}, UINT64_MAX << 32}) {
      EXPECT_EQ(fold_wait(order, time, 0x7'0000'0008), "waiter;[a];[b] 5000\n");
      EXPECT_EQ(fold_wait(order, time, 0x8'0000'0007), "waiter;[a];[b] 5000\n");
    }
  }
}

TEST(PerfData, TakesTheIdsOfAnUnknownWaiterAsPerf616PacksThem) {
  constexpr uint64_t kIds = uint64_t{20} << 32 | 30;
  EXPECT_EQ(fold_wait(std::endian::little, 5, kIds), ":30;[unknown];[unknown] 5000\n");
  EXPECT_EQ(fold_wait(std::endian::little, UINT64_MAX << 32, kIds),
            ":20;[unknown];[unknown] 5000\n");
}

TEST(PerfData, FindsTheThreadOfAnOffCpuTotalFromBefore616) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    Recording recording = mill({.config = 10, .fields = 1 << 8}, order);
    const Packer& pack = recording.pack();
    recording.raw(78, 0, pack(pack.words({2, 1}), padded("offcpu-time")));
    recording.side(3, 0, 2, pack(7, 8, padded("waiter")));
    recording.raw(
        9, 2, pack.words({1, 0x8'0000'0007, UINT64_MAX << 32, 5000, 2, Recording::kUser, 0xa010}));
    EXPECT_EQ(recording.fold(), "waiter;[a] 5000\n");
  }
}

TEST(PerfData, CountsHowOftenTheKernelThrottled) {
  Recording recording = mill();
  recording.sample(5, {1, 0xa010});
  for (const uint32_t type : {5U, 6U, 5U}) {
    recording.side(type, 0, 6, recording.pack().words({6, 1, 1}));
  }
  recording.fold();
  EXPECT_THAT(recording.messages, HasSubstr("under-counted (2 in all); record at a lower"));
}

TEST(PerfData, TellsOfGapsInAHardwareTrace) {
  Recording recording = mill();
  recording.sample(5, {1, 0xa010});
  // Whole, truncated, a snapshot, partial, and with a collision.
  for (const uint64_t flags : {0U, 1U, 2U, 4U, 8U}) {
    recording.side(11, 0, 6, recording.pack().words({0, 64, flags}));
  }
  recording.fold();
  EXPECT_THAT(recording.messages, HasSubstr("truncated or has gaps (3 in all)"));
}

TEST(PerfData, TellsOfMappingsThatPerfGaveUpOn) {
  Recording recording = mill();
  const Packer& pack = recording.pack();
  recording.side(1, 2 | 1 << 12, 2, pack(7, 7, pack.words({0xd000, 0x1000, 0}), padded("/none/d")));
  recording.sample(5, {1, 0xd010});
  EXPECT_EQ(recording.fold(), "mill;[d] 1\n");
  EXPECT_THAT(recording.messages, HasSubstr("--proc-map-timeout"));
}

TEST(PerfData, KeepsEventsOfOneNameApart) {
  constexpr int kExcludesKernel = 5;
  Recording recording = mill();
  recording.event({});
  recording.event({.extra_flag = kExcludesKernel});
  recording.sample(5, {1, 0xa010}, 1);
  recording.sample(6, {1, 0xb010}, 2);
  recording.sample(7, {1, 0xc010}, 3);
  EXPECT_EQ(recording.fold(), "mill;[a] 1\n");
  EXPECT_EQ(recording.fold("samples"), "mill;[a] 1\n");
  EXPECT_EQ(recording.fold("cpu-clock#2"), "mill;[b] 1\n");
  EXPECT_EQ(recording.fold("cpu-clock:u/samples"), "mill;[c] 1\n");
}

TEST(PerfData, AddsACounterOfNoKnownEventToNoMetric) {
  Recording recording = mill({.fields = 1 << 4, .read_format = 4 | 8});
  recording.sample(5, {2, 100, 1, 3, 99, 1, 0xa010});
  EXPECT_EQ(recording.fold(), "mill;[a] 100\n");
  EXPECT_THAT(recording.messages, HasSubstr("a counter is of no known event"));
}

TEST(PerfData, ReadsNoFurtherInAJitDumpThatWasBegunAnew) {
  const TemporaryFolder folder;
  const Packer pack;
  const auto dump_of = [&](uint64_t started, const std::vector<std::string>& names) {
    std::string dump = pack(0x4A695444, 1, 40, 62, 0, 7, pack.words({started, 0}));
    for (const std::string& name : names) {
      dump += pack(0, 64, started, 7, 7, pack.words({0xe000, 0xe000, 0x100, 1}), padded(name));
    }
    return dump;
  };
  write_file(folder / "jit-7.dump", dump_of(1, {"ours"}));
  JitDump dump(File::open_for_reading(folder / "jit-7.dump"));
  dump.catch_up();
  write_file(folder / "jit-7.dump", dump_of(2, {"other", "another"}));
  dump.catch_up();
  EXPECT_EQ(dump.last_frames_at(0xe010).at(0).symbol, "ours");
}

TEST(PerfData, TakesADeferredLeafOnce) {
  Recording recording = mill({.fields = 1});
  const Packer& pack = recording.pack();
  recording.raw(9, 2,
                pack(pack.words({1, 0xb010}), 7, 7, pack.words({5, 2, uint64_t{0} - 640, 99})));
  recording.side(22, 2, 6, pack.words({99, 2, 0xb010, 0xa010}));
  EXPECT_EQ(recording.fold(), "mill;[a];[b] 1\n");
}

}  // namespace
}  // namespace flamekit::test
