// Standard error: messages and progress. Whatever passes through here is made safe for a terminal.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "io/input.h"
#include "model/diagnostics.h"
#include "render/reports/report.h"

namespace flamekit {

class Console {
 public:
  explicit Console(std::string program);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_progress(); }

  // Only errors get through.
  void be_quiet() { is_quiet_ = true; }

  void error(std::string_view message);
  void warning(std::string_view message);
  void note(std::string_view message);
  void report(const Diagnostics& diagnostics, Severity least = Severity::note);
  void show(const Report& table);

  // Shows a line on a terminal, once the run has taken half a second.
  void show_progress(const std::function<std::string()>& make_line);
  ProgressCallback progress();
  void clear_progress();

  // A forked copy cannot know whether the line is showing, so from now on each message erases it.
  // Only for a terminal to which no other program writes.
  void share_progress_with_copies() { always_erases_ = is_terminal_ && !is_quiet_; }

 private:
  void print(std::string_view label, std::string_view color, std::string_view message);

  std::string program_;
  bool is_terminal_;
  bool uses_color_;
  bool is_quiet_ = false;
  bool shows_progress_ = false;
  bool always_erases_ = false;
  std::chrono::steady_clock::time_point next_progress_;
};

// Empty if the variable is not set.
std::string_view environment(const char* name);

// Nothing unless standard output is a terminal.
std::optional<TerminalStyle> output_terminal();

// Writes `text` to standard output.
void print_result(std::string_view text);

}  // namespace flamekit
