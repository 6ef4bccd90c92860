// For `record --live`, the recording runs in a child with a terminal of its own. So neither it nor
// its command can write on the user's, and no work for the screen ever holds up a sampler.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <thread>

#include "record/keeping/glimpses.h"

namespace flamekit::cli {

class RecorderProcess {
 public:
  // Forks, and so must come before any thread. In the child it returns the way to its watcher,
  // and the child goes on to record. Signals that end a recording are passed on to it.
  static std::variant<std::unique_ptr<RecorderProcess>, GlimpseSender> split_off(
      const File& terminal);

  RecorderProcess(pid_t pid, File own_terminal, File glimpses, const File& users_terminal);
  RecorderProcess(const RecorderProcess&) = delete;
  RecorderProcess& operator=(const RecorderProcess&) = delete;
  ~RecorderProcess();

  GlimpseReceiver& glimpses() { return glimpses_; }
  std::string latest_output() const;
  void type(std::string_view text) const;

  // Its command is suspended with it.
  void set_suspended(bool is_suspended) const;
  void stop() const;
  static bool was_signalled();

  // Its exit status, once it has ended.
  std::optional<int> status();

  // Prints what has not been printed yet on the user's terminal. The last time, it waits for the
  // rest, and returns how many bytes found no room on the disk.
  void pass_on_output();
  uint64_t pass_on_last_output();

 private:
  void keep_output();

  pid_t pid_;
  std::optional<int> status_;
  File own_terminal_;
  File users_terminal_;
  GlimpseReceiver glimpses_;
  File output_ = File::temporary("the command's output");
  std::atomic<uint64_t> kept_bytes_ = 0;
  std::atomic<uint64_t> lost_bytes_ = 0;
  uint64_t passed_bytes_ = 0;
  std::atomic<bool> is_over_ = false;
  std::thread keeper_;  // a command that prints must not have to wait for the screen
};

}  // namespace flamekit::cli
