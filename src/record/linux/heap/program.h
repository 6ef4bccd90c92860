// One program in one process, from its first message to its exit or its exec. What a forked child
// inherits stays its parent's, so nothing counts twice.
#pragma once

#include <map>

#include "record/linux/heap/ledger.h"
#include "record/linux/heap/reception.h"
#include "record/linux/heap/stacks.h"

namespace flamekit::heap {

// What all programs share.
struct Books {
  sampling::Session& session;
  Architecture architecture;
  Diagnostics& diagnostics;
  Ledger heap;
  Ledger mappings;
  uint64_t allocations = 0;
};

class Program {
 public:
  Program(Books& books, Arrival arrival);

  pid_t pid() const { return pid_; }

  // Readable once the process has ended.
  const File& process() const { return process_; }
  void note_life(Nanoseconds time);
  void note_end();
  void note_exec(const Program& successor);
  bool has_ended() const { return ended_by_.has_value(); }

  // Only the messages that have come by now are read, until the next call. Returns their bytes.
  uint64_t look();

  bool has_messages() const { return position_ < end_; }

  // That of the next message. If it has ended and has none, the last time it was known to be alive.
  std::optional<Nanoseconds> next_time() const;

  // Reads at least one.
  void read_until(Nanoseconds time);

  // Gives up its objects, which were never freed.
  void finish(Nanoseconds time);

 private:
  struct MappedRange {
    uint64_t end;
    ObjectId object;
  };

  void skip_overwritten();
  void apply(const preload::Message& message, std::string_view rest);
  void allocate(const preload::Message& message, std::string_view stack);
  void release(const preload::Message& message);
  void map(const preload::Message& message, std::string_view stack);
  bool unmap(const preload::Message& message);
  void rename(int32_t thread, std::string_view name);
  Site site_of(int32_t thread, std::span<const FrameId> locations);
  sampling::TaskIds task_of(int32_t thread) const;

  Books& books_;
  pid_t pid_;
  std::unique_ptr<preload::Channel, Unmap> channel_;
  File process_;
  Nanoseconds alive_at_ = 0;
  std::optional<Nanoseconds> ended_by_;
  uint64_t position_ = 0;
  uint64_t end_ = 0;

  Stacks stacks_;
  HashMap<int32_t, TrackId> tracks_;  // by thread; `kNo` until it allocates under its name
  HashMap<uint64_t, ObjectId> objects_;
  std::map<uint64_t, MappedRange> ranges_;
  HashMap<int32_t, bool> remaps_file_;  // by thread
};

}  // namespace flamekit::heap
