// Puts Python's functions into the stacks of one process.
#pragma once

#include "record/runtimes/interleave.h"
#include "record/runtimes/python/code_cache.h"
#include "record/runtimes/python/thread_states.h"

namespace flamekit::runtimes::python {

// Where a process has the interpreter.
struct Addresses {
  uint64_t runtime = 0;  // `_PyRuntime`
  SymbolRange loop;      // `_PyEval_EvalFrameDefault`, without what the compiler has split off
};

class StackReader {
 public:
  StackReader(const Layout& layout, const Addresses& addresses, sampling::Session& session,
              Interleaver& interleaver);
  StackReader(const StackReader&) = delete;
  StackReader& operator=(const StackReader&) = delete;

  void add_frames(const StillThread& thread, std::vector<sampling::WalkedFrame>& frames);

 private:
  void walk(ProcessMemory& memory, std::span<const uint64_t> states,
            std::span<const sampling::WalkedFrame> native);
  ptrdiff_t count_loops(std::span<const sampling::WalkedFrame> native) const;
  void locate(ProcessMemory& memory);

  Layout layout_;
  SymbolRange loop_;
  Interleaver& interleaver_;
  ThreadStates states_;
  FrameChain chain_;
  CodeCache codes_;

  std::vector<RawFrame> raw_;
  std::vector<InterpretedFrame> located_;
};

}  // namespace flamekit::runtimes::python
