// The whole screen: it hands each event to a menu, a view or a command, and draws the result.
#pragma once

#include "terminal/bars.h"
#include "terminal/screen/screen.h"

namespace flamekit::terminal {

struct Exploration {
  Subject subject;
  State state;
  std::string zoom;  // as for --zoom
  FilterVocabulary vocabulary;
  SourceOptions sources;
  Recording* recording = nullptr;
};

class Explorer {
 public:
  // Throws UsageError if the filters or the zoom do not suit the profile. Nothing is drawn yet.
  explicit Explorer(Exploration exploration);

  Workspace& workspace() { return workspace_; }

  // Draws, and takes events until the user leaves or `goes_on` is false. That is asked ten times a
  // second, and may change the workspace.
  void run(Screen& screen, const std::function<bool()>& goes_on = [] { return true; });

 private:
  View& view();
  void draw();
  void announce(std::string_view work);
  void take(Event event);
  void press(Key key) { take({key}); }
  void take_in_prompt(Key key);
  void take_click(const Event& event);
  bool take_command(Key key);
  bool take_live_command(Key key);
  void go_to(ViewKind kind);
  void turn_roots();
  void escape();

  Workspace workspace_;
  Recording* recording_;
  Bars bars_;
  std::vector<std::unique_ptr<View>> views_;  // by their kind
  std::optional<Menu> menu_;
  std::optional<Prompt> prompt_;
  Screen* screen_ = nullptr;
  Canvas canvas_{0, 0, ColorRange::none};  // what is on the screen
  bool owes_seek_ = false;                 // the search has changed
  bool has_left_ = false;
};

}  // namespace flamekit::terminal
