// Stacks that a runtime took of its own threads, for code that we cannot unwind or name.
//
// They add no weight: our samples stay the measure of time. When those are written, each that ran
// the runtime's code takes the borrowed stack of its thread that is nearest in time.
#pragma once

#include <functional>
#include <map>

#include "sampling/map_record.h"
#include "sampling/symbolizer/named_code.h"

namespace flamekit::sampling {

class BorrowedStacks {
 public:
  // What a runtime's stacks are good for.
  struct Terms {
    // Which modules hold the runtime's code, besides a JIT's memory and what lies in no mapping.
    std::function<bool(std::string_view path)> is_managed_module;

    // A stack says nothing about samples that are further from it than this.
    Nanoseconds reach = 100'000'000;
  };

  BorrowedStacks(Locations& locations, NamedCode& named_code)
      : locations_(locations), named_code_(named_code) {}

  void set_terms(int32_t pid, Terms terms) { terms_[pid] = std::move(terms); }

  // In any order. `time` is on the monotonic clock.
  void add(TaskIds thread, Nanoseconds time, std::span<const FrameId> leaf_first);

  // Every sample of a profile that kept its timeline, and whose tracks have our thread ids.
  // `to_monotonic` is what its times lack of the monotonic clock's.
  void add(int32_t pid, const Profile& profile, Nanoseconds to_monotonic);

  bool is_empty() const { return threads_.empty(); }
  bool has_stacks_of(TaskIds thread) const { return threads_.contains({thread.pid, thread.tid}); }

  // Keeps what the runtime's innermost frame called, and puts a borrowed stack in place of the
  // rest, which was unwound by guesses. Returns false if it leaves the stack as it is.
  bool complete(TaskIds thread, Nanoseconds time, std::vector<FrameId>& leaf_first);

 private:
  struct Moment {
    Nanoseconds time;
    StackId stack;
  };
  using Moments = std::vector<Moment>;  // in order of time

  void add(TaskIds thread, Moment moment);
  static const Moment& nearest(const Moments& moments, Nanoseconds time);
  bool is_managed(FrameId location, const Terms& terms);

  Locations& locations_;
  NamedCode& named_code_;
  StackTable stacks_;  // of locations
  std::map<std::pair<int32_t, int32_t>, Moments> threads_;
  std::map<int32_t, Terms> terms_;
};

}  // namespace flamekit::sampling
