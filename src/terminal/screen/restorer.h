// Puts a terminal back as it was when a signal ends the process, which ncurses does only for some.
#pragma once

#include <csignal>
#include <string_view>
#include <vector>

#include "io/fatal_signals.h"

namespace flamekit::terminal {

// A process has only one. A signal that is ignored or handled is left as it is.
class Restorer {
 public:
  // Before the terminal is changed. `undoing` are the codes that end all its special modes.
  Restorer(int terminal, std::string_view undoing);
  Restorer(const Restorer&) = delete;
  Restorer& operator=(const Restorer&) = delete;
  ~Restorer();

  // While a shell has the terminal, there is nothing to undo.
  static void set_changed(bool is_changed);

  // Ctrl-Z only asks, as the screen has to go first. Each is true once.
  static bool take_request_to_suspend();
  static bool take_news_of_resuming();

  // Returns when the process is continued.
  static void suspend();

 private:
  void take(int signal, void (*handler)(int));

  std::vector<int> taken_;
  OnFatalSignal on_signal_;
};

}  // namespace flamekit::terminal
