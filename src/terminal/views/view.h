// One way of looking at the figures. It fills the middle of the screen.
#pragma once

#include "terminal/screen/canvas.h"
#include "terminal/screen/event.h"
#include "terminal/workspace.h"

namespace flamekit::terminal {

// The colour of what a search has found, as on the page.
inline constexpr Color kMatchColor{0xd4, 0x9b, 0xff};

enum class Seek : uint8_t { first, next, previous };

// The line under a view. The name gives way if there is no room for both.
struct Caption {
  std::string name;
  std::string facts;
};

class View {
 public:
  explicit View(Workspace& workspace) : workspace_(workspace) {}
  virtual ~View() = default;

  // Catches up with the workspace and with its place. It comes before each of the other calls.
  virtual void refresh(Area area) = 0;

  virtual void draw(Canvas& canvas) = 0;
  virtual bool is_empty() const = 0;
  virtual Caption caption() = 0;

  // Its own keys, as `key effect` with two spaces between them, the most useful first.
  virtual std::string_view hints() const = 0;

  // Returns false for one that it has no use for.
  virtual bool take(const Event& event) = 0;

  // Goes to a match of the search.
  virtual void seek(Seek which) = 0;
  virtual std::string describe_matches() = 0;

 protected:
  std::string why_empty() const;

  Workspace& workspace() const { return workspace_; }
  const State& state() const { return workspace_.state(); }
  Figures& figures() const { return workspace_.figures(); }

 private:
  Workspace& workspace_;
};

std::unique_ptr<View> make_flames_view(Workspace& workspace);
std::unique_ptr<View> make_functions_view(Workspace& workspace);
std::unique_ptr<View> make_calls_view(Workspace& workspace);
std::unique_ptr<View> make_source_view(Workspace& workspace);
std::unique_ptr<View> make_instructions_view(Workspace& workspace);
std::unique_ptr<View> make_output_view(Workspace& workspace, const Recording& recording);

// Wrapped, in the middle of the area.
void draw_notice(Canvas& canvas, Area area, std::string_view text);
std::vector<std::string> wrap(std::string_view text, int width);

}  // namespace flamekit::terminal
