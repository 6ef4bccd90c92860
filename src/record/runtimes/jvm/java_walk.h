// Walks one stretch of Java frames on x86-64, up to the native code that called the first of them.
//
// A compiled frame has a fixed size, and an interpreted one keeps a frame pointer. But a thread may
// be stopped while its top frame is half built, or in a stub that has no rule. The places where its
// caller may then be are tried in turn, and one is believed only if it leads all the way out.
#pragma once

#include "record/runtimes/jvm/code_cache.h"

namespace flamekit::runtimes::jvm {

struct Position {
  uint64_t pc = 0;
  uint64_t sp = 0;
  uint64_t fp = 0;
};

// Where a thread last left Java code, as the JVM has noted it at `anchor`.
std::optional<Position> position_in_anchor(const Layout& layout, ProcessMemory& memory,
                                           uint64_t anchor);

class JavaWalk {
 public:
  struct Exit {
    Position native_caller;
    std::optional<Position> earlier_java;  // which called that native code, if the JVM says
  };

  // Frames are appended to `locations`, leaf first.
  JavaWalk(const Layout& layout, Methods& methods, CodeCache& code, const Glance& glance,
           std::vector<FrameId>& locations)
      : layout_(layout),
        methods_(methods),
        code_(code),
        glance_(glance),
        memory_(glance.memory),
        locations_(locations) {}

  // Each gives nothing if it loses its way, and then leaves the frames that it is sure of.
  std::optional<Exit> from_interruption(const ThreadState& state);
  std::optional<Exit> from_call(Position caller);

 private:
  uint64_t word(uint64_t address) { return memory_.word(address); }
  Position caller_above(uint64_t return_slot);
  Method* interpreted_method(const Position& frame);
  bool is_at_push_or_pop(uint64_t pc);

  std::optional<Exit> from_interpreter(const ThreadState& state, const Position& top);
  std::optional<Exit> from_top(const Position& top, const ThreadState* interrupted);
  std::optional<Exit> attempt(const Position& caller);
  std::optional<Exit> search_stack(const Position& frame, uint64_t first_slot);

  std::optional<Exit> climb(Position frame);
  std::optional<Position> leave_interpreted(const Position& frame,
                                            std::optional<uint64_t> bytecode = std::nullopt);
  std::optional<Position> leave_compiled(const Position& frame, const Site* site);
  std::optional<Exit> leave_java(const Position& stub, bool has_wrapper);
  std::optional<Exit> leave_continuation(const Position& barrier);

  const Layout& layout_;
  Methods& methods_;
  CodeCache& code_;
  const Glance& glance_;
  ProcessMemory& memory_;
  std::vector<FrameId>& locations_;

  size_t steps_left_ = 32768;  // for all attempts together
  bool is_searching_ = false;
};

}  // namespace flamekit::runtimes::jvm
