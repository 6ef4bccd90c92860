// What flamekit does for one language's runtime, so that a recording shows that language's own
// functions. Each runtime is a file or a folder here, and a row in `runtimes.cpp`.
//
// A runtime has two ways to get at them. It can have the program's runtime write them down, by
// `prepare` or by asking it when it is met. Or it can read them from the memory of a thread that is
// held still, by a `FrameReader`.
#pragma once

#include <memory>

#include "io/environment.h"
#include "record/process_memory.h"
#include "record/request.h"
#include "sampling/session.h"

namespace flamekit::runtimes {

// A thread that does not run while it is looked at. The other threads of its process do.
struct StillThread {
  sampling::TaskIds task;
  ProcessMemory& memory;
  std::optional<uint64_t> thread_pointer;  // where its TLS is; not known for a thread that sleeps
};

// Serves one process. A process that has one is sampled by holding its threads still, so all of its
// memory is there for the unwinder. That alone is what some runtimes need.
class FrameReader {
 public:
  virtual ~FrameReader() = default;

  // For a runtime whose code the unwinder cannot get through: mends the stack that it made of
  // `state`. This comes before any reader's `add_frames`, and has the same limits.
  virtual void rewalk(const StillThread& /*thread*/, const ThreadState& /*state*/,
                      sampling::WalkedStack& /*stack*/) {}

  // Puts the runtime's frames in their places among the native ones, which are leaf first. The
  // thread waits meanwhile, so this has microseconds. Memory may hold anything, as the thread may
  // be in the middle of any change. Any read may also end the call, once the memory's budget is
  // spent, so nothing may be noted as known before all of it has been read.
  virtual void add_frames(const StillThread& /*thread*/,
                          std::vector<sampling::WalkedFrame>& /*frames*/) {}
};

// Code that a process has mapped: a part of a binary, or memory for a JIT.
struct MappedCode {
  const sampling::MapRecord& map;
  bool was_there_before = false;  // the process ran before the recording, so was not prepared
};

struct RuntimeContext {
  const RecordRequest& request;
  const sampling::Machine& machine;
  sampling::Session& session;
  Diagnostics& diagnostics;
};

// One object serves all the processes of one recording, on the thread that takes the samples. So no
// call may wait for long before `finish`. None may fail the recording: trouble is a diagnostic.
class Runtime {
 public:
  virtual ~Runtime() = default;

  // Before a command is started. All that it starts inherits the environment, whatever language
  // that is in.
  virtual void prepare(Environment& /*environment*/) {}

  // For every mapping of code, soon after it is made, when the rest of its file may not be mapped
  // yet. If that gives a reader, it is asked again for each child that the process forks.
  virtual std::unique_ptr<FrameReader> meet(const MappedCode& /*code*/) { return nullptr; }

  // Several times a second.
  virtual void tend() {}

  // The samples so far are about to be written. A command that still runs has not been ended yet.
  virtual void collect() {}

  // Sampling is over and a command has ended. A process that was attached to runs on, and is to be
  // left as it was found.
  virtual void finish() {}
};

using MakeRuntime = std::unique_ptr<Runtime>(const RuntimeContext& context);

}  // namespace flamekit::runtimes
