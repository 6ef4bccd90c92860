// The engine behind `record` and perf.data: from what a sampler sees to a profile.
//
// The sampler tells it, in time order, of threads, mappings and samples. A sample's stack becomes
// locations at once, while the mappings are as they were. Each location gets its symbol at the end.
#pragma once

#include "model/expand_frames.h"
#include "model/stored_rows.h"
#include "sampling/options.h"
#include "sampling/raw_samples.h"
#include "sampling/stack_reader.h"
#include "sampling/symbolizer/early_symbols.h"
#include "sampling/symbolizer/named_code.h"
#include "sampling/tasks.h"
#include "sampling/waits/wall_clock.h"

namespace flamekit::sampling {

class Session {
 public:
  // `machine` may be filled in later, before the first mapping.
  Session(const Machine& machine, Options options, ProfileBuilder& profile,
          Diagnostics& diagnostics);

  Tasks& tasks() { return tasks_; }
  Locations& locations() { return locations_; }
  MemoryMaps& maps() { return maps_; }
  WaitMarks& wait_marks() { return wait_marks_; }
  WallClock& wall_clock() { return wall_clock_; }
  RawSamples& samples() { return samples_; }

  // Makes wall time the default metric, if there is any.
  void prefer_wall_time() { options_.prefers_wall_time = true; }

  void map(const MapRecord& record) { maps_.map(tasks_.memory_of(record.task.pid), record); }

  // The stack's locations, leaf first, to be added to `samples()`. They are valid until the next
  // call. `time`, on the monotonic clock, says which of a JIT's code was in place; without it, the
  // latest code counts.
  std::span<const FrameId> locate(int32_t pid, const ThreadStack& stack,
                                  std::optional<uint64_t> time);

  bool was_cut() const { return stacks_.was_cut(); }
  bool marks_breakage(FrameId location) const { return broken_.is_mark(location); }

  // The same in two steps, for a thread whose memory is at hand. Frames may be changed in between.
  void walk(int32_t pid, const ThreadState& state, uint64_t time, WalkedStack& stack);
  std::span<const FrameId> locate(const WalkedStack& stack) { return stacks_.read(stack); }

  bool is_code(int32_t pid, uint64_t address) {
    return locations_.is_mapped(maps_.locate(tasks_.memory_of(pid), address));
  }

  // The location of a frame that a runtime has named itself. `module` is what it belongs to, such
  // as the interpreter's binary. The texts are copied, and equal frames are one location.
  FrameId locate_named(std::string_view module, const SourceFrame& frame,
                       FrameKind kind = FrameKind::user, SymbolKind symbols = SymbolKind::native);

  // A location that is surely in the mapping's own part of its binary. A mapping is whole pages, so
  // its ends may lie in the file's neighbouring segments.
  FrameId locate_middle(const MapRecord& record) {
    return maps_.locate(tasks_.memory_of(record.task.pid), record.start + record.size / 2);
  }

  // Where a symbol of the binary behind a mapping lies in that process. It may be data. The answer
  // is kept for each binary, so this may be asked of every mapping.
  std::optional<SymbolRange> find_symbol(const MapRecord& record, std::string_view name);

  // For user frames that come apart from their sample, as a `ThreadStack::chain`.
  void locate_chain(int32_t pid, std::span<const uint64_t> chain, std::vector<FrameId>& locations) {
    stacks_.append_chain(chain, tasks_.memory_of(pid), locations);
  }

  // Fills the profile, and tells the user what is wrong with its stacks. An event's name, as perf
  // spells it, gives its periods their unit (`unit_of_periods`): `cpu-clock` counts nanoseconds.
  void finish(const EventNames& event_names);

  // The next two are for a recording that takes its rows out of `samples()` as they come, and never
  // calls `finish`. The session's own profile then gets only the tracks.

  // A profile of some rows that is quick to make. Addresses in binaries are left bare, unless they
  // have been looked up `early`.
  Profile draft(const RawRows& rows, const EventNames& event_names,
                const EarlySymbols* early = nullptr);

  // Does for `target` what `finish` does, with the rows that `source` gives. The result gives them
  // again, under the ids of `target`.
  using RawSource = std::function<void(const std::function<void(RawRows&)>&)>;
  RowSource fill(ProfileBuilder& target, const RawSource& source, const EventNames& event_names,
                 Diagnostics& diagnostics);

 private:
  const Machine& machine_;
  Options options_;
  ProfileBuilder& profile_;
  Diagnostics& diagnostics_;

  Locations locations_;
  NamedCode named_code_;
  MemoryMaps maps_;
  Tasks tasks_;
  BrokenStacks broken_;
  StackReader stacks_;
  RawSamples samples_;
  WaitMarks wait_marks_;
  WallClock wall_clock_;
};

}  // namespace flamekit::sampling
