// Runs another program, never through a shell, so that its arguments stay text.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/environment.h"
#include "io/fatal_signals.h"
#include "io/file.h"

namespace flamekit {

// The command line ignores these, to get errors from `write` instead. Its children do not.
inline constexpr int kWriteFailureSignals[] = {SIGPIPE, SIGXFSZ};

// The program that a shell would run for `name`.
std::optional<std::string> find_program(std::string_view name);

// Neither end is inherited by a program.
struct Pipe {
  File read_end;
  File write_end;
};

Pipe open_pipe(const std::string& name);

// Whether a read would return at once. Waits so long for that, or until a signal comes.
bool is_readable_within(const File& pipe, std::chrono::milliseconds time);

// A command as exec takes it.
class ArgumentVector {
 public:
  explicit ArgumentVector(std::vector<std::string> words);
  ArgumentVector(const ArgumentVector&) = delete;
  ArgumentVector& operator=(const ArgumentVector&) = delete;

  char* const* data() const { return pointers_.data(); }

 private:
  std::vector<std::string> words_;
  std::vector<char*> pointers_;
};

// Waits until a child ends, and gives its status as `waitpid` does.
int await_status(pid_t child);

// For a forked copy of this process. It must not unwind, as each destructor further up would tidy
// up what the original still uses. Its status is 1 if `work` throws.
[[noreturn]] void work_and_exit(const std::function<void()>& work);

// As a shell gives it: the program's own, or 128 plus the signal that ended it.
int exit_status_of(int wait_status);

// Starts a program that may outlive us, such as a browser, away from the terminal.
void launch(const std::vector<std::string>& command);

struct OutputFiles {
  std::string standard_output;
  std::string standard_error;
};

// A child process. Destroying it ends it, and so does a signal that is fatal to us.
class Process {
 public:
  // `command` starts with the program's path. `input` is all of its standard input. We read its
  // standard output, and its standard error is ours.
  explicit Process(const std::vector<std::string>& command, std::string_view input = {});

  // Writes to new files, and does not hear Ctrl-C: it stops when we tell it to.
  Process(const std::vector<std::string>& command, const OutputFiles& files,
          const Environment& environment);

  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Returns 0 at the end of its output.
  size_t read(std::span<char> buffer) { return output_.read(buffer); }
  std::string read_all() { return output_.read_to_end(); }
  const File& output() const { return output_; }

  void interrupt() const;

  // Its exit status, if it has ended.
  std::optional<int> status();
  int wait();

 private:
  void start(const std::vector<std::string>& command, std::initializer_list<const File*> streams,
             bool has_own_group, const Environment& environment);
  int ended(int wait_status);

  pid_t pid_ = -1;
  pid_t kill_target_ = -1;  // the process, or its whole group
  std::optional<OnFatalSignal> on_signal_;
  File output_;
  std::optional<int> status_;
};

}  // namespace flamekit
