// The user's terminal, taken over with ncurses: it shows canvases and gives events.
#pragma once

#include <chrono>
#include <cstdio>
#include <memory>

#include "io/file.h"
#include "terminal/screen/canvas.h"
#include "terminal/screen/event.h"
#include "terminal/screen/restorer.h"

namespace flamekit::terminal {

struct Terminal {
  File file;
  std::string kind;           // as in TERM
  std::string undoing_codes;  // of all that a screen turns on
};

// The terminal behind standard error or output, so that standard input may bring a profile. Throws
// Error, naming `option`, unless a screen can be drawn on it.
Terminal open_terminal(std::string_view option);

// A process has only one. Its end, a fatal signal and Ctrl-Z all give the terminal back.
class Screen {
 public:
  explicit Screen(const Terminal& terminal);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  Canvas blank_canvas() const;
  void show(const Canvas& canvas) const;

  // Nothing if none comes in time.
  std::optional<Event> read(std::chrono::milliseconds longest);

  // Told `true` before the process is suspended, and `false` afterwards.
  void on_suspension(std::function<void(bool)> listener) { on_suspension_ = std::move(listener); }

 private:
  void leave();
  bool follow_job_control();
  std::optional<Event> take_event();

  const File& terminal_;
  std::unique_ptr<FILE, int (*)(FILE*)> stream_;
  Restorer restorer_;
  void* session_ = nullptr;  // ncurses' SCREEN
  int colors_ = 0;
  bool is_away_ = false;
  std::vector<Event> clicks_;  // not yet taken, the latest first
  std::function<void(bool)> on_suspension_ = [](bool) {};
};

}  // namespace flamekit::terminal
