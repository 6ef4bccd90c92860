// Every runtime that flamekit knows, for one recording, and the readers that they gave processes.
#pragma once

#include <map>

#include "record/runtimes/runtime.h"

namespace flamekit::runtimes {

// Calls `read`, which changes `stack`. Returns false if that spends the memory's budget, and the
// stack then has the frames that it had by then.
bool read_within_budget(ProcessMemory& memory, sampling::WalkedStack& stack,
                        const std::function<void()>& read);

class Runtimes {
 public:
  explicit Runtimes(const RuntimeContext& context);

  // Ours, as each runtime has prepared it.
  Environment environment_for_command();

  void meet(const MappedCode& code);
  void inherit(pid_t child, pid_t parent);

  // The process has ended, or has become another program.
  void forget(pid_t pid) { readers_.erase(pid); }

  bool has_readers(pid_t pid) const { return readers_.contains(pid); }
  void add_frames(const StillThread& thread, const ThreadState& state,
                  sampling::WalkedStack& stack);

  // See Runtime.
  void tend();
  void collect();
  void finish();

 private:
  struct Reader {
    Runtime* runtime;
    std::unique_ptr<FrameReader> frames;

    // What it was made for. `map.path` is stale.
    sampling::MapRecord map;
    std::string path;
    bool was_there_before;
  };

  void ask(Runtime& runtime, const MappedCode& code);

  Diagnostics& diagnostics_;
  std::vector<std::unique_ptr<Runtime>> runtimes_;
  std::map<pid_t, std::vector<Reader>> readers_;
};

}  // namespace flamekit::runtimes
