// What /proc says of one thread, cheaply enough to be asked for every sample. Asking does not
// disturb the thread. Each answer is nothing once the thread has ended.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "io/file.h"
#include "model/units.h"
#include "sampling/map_record.h"

namespace flamekit {

// The scheduler's account. It is brought up to date when the thread leaves or gets a CPU, and every
// few milliseconds while it runs. A kernel that keeps none gives zeros.
struct Schedule {
  Nanoseconds running = 0;
  Nanoseconds runnable = 0;  // waiting for a CPU
  uint64_t turns = 0;        // on a CPU

  bool operator==(const Schedule&) const = default;
};

struct ThreadStatus {
  bool is_running() const { return state == 'R'; }  // or ready to
  bool has_ended() const { return state == 'Z' || state == 'X'; }

  // A main thread that has ended stays listed until the others have too.
  bool has_process_ended() const { return has_ended() && threads <= 1; }

  std::string name;
  char state = 0;
  int cpu = 0;               // its last
  uint64_t start_ticks = 0;  // since the boot

  // Of its process.
  pid_t parent = 0;
  size_t threads = 0;
  Nanoseconds time_of_buried_children = 0;
  uint64_t mapped_bytes = 0;
  std::pair<uint64_t, uint64_t> program;  // where its code and its stack start; exec changes that
};

struct SleepingPlace {
  uint64_t stack_pointer = 0;
  uint64_t program_counter = 0;
  bool is_in_call = false;  // to the system
};

class ThreadProbe {
 public:
  explicit ThreadProbe(sampling::TaskIds task) : task_(task) {}

  Schedule schedule();
  std::optional<ThreadStatus> status();
  std::optional<SleepingPlace> sleeping_place();

  // The kernel's function in which it sleeps. Empty if the kernel does not say.
  std::string_view waiting_function();

  std::vector<pid_t> children();

 private:
  std::string_view read(File& file, const char* name);

  sampling::TaskIds task_;
  File schedule_;
  File status_;
  File call_;
  File waiting_;
  File children_;
  std::string text_;
};

}  // namespace flamekit
