// The lines above and under a view.
#pragma once

#include "terminal/menu.h"
#include "terminal/views/view.h"

namespace flamekit::terminal {

class Bars {
 public:
  // `press` does what a key would, for a click. `recording` may be null.
  Bars(Workspace& workspace, const Recording* recording, std::function<void(Key)> press)
      : workspace_(workspace), recording_(recording), press_(std::move(press)) {}

  // What they leave for the view.
  Area middle_of(const Canvas& canvas) const;

  // The title, the tabs, and the filters if there are any.
  void draw_top(Canvas& canvas) const;

  // The last line but one.
  static void draw_caption(Canvas& canvas, const Caption& caption);

  // Each of these fills the last line.
  void draw_hints(Canvas& canvas, std::string_view hints, bool is_in_menu) const;
  static void draw_prompt(Canvas& canvas, const Prompt& prompt, std::string_view note);
  static void draw_message(Canvas& canvas, std::string_view message);

 private:
  void draw_title(Canvas& canvas) const;
  void draw_tabs(Canvas& canvas) const;
  void draw_filters(Canvas& canvas) const;

  // A key and what it does. Returns the column after it.
  int draw_button(Canvas& canvas, int x, int y, std::string_view key, std::string_view label,
                  Style style = {}) const;

  Workspace& workspace_;
  const Recording* recording_;
  std::function<void(Key)> press_;
};

}  // namespace flamekit::terminal
