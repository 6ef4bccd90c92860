// What opens over a view and takes the keys: a list to choose from or to read, or a line to type.
#pragma once

#include "terminal/screen/canvas.h"
#include "terminal/screen/event.h"

namespace flamekit::terminal {

struct MenuItem {
  std::string label;
  std::string detail;
  std::function<void()> choose;  // Enter. Without it, the item is only text
  std::function<void()> toggle;  // Space, which leaves the menu open
  bool is_on = false;
  char key = 0;  // chooses it too
};

class Menu {
 public:
  // The items are listed afresh after each change, for text of at most so many columns.
  using Lister = std::function<std::vector<MenuItem>(int width)>;

  Menu(std::string title, Lister lister) : title_(std::move(title)), lister_(std::move(lister)) {}

  void draw(Canvas& canvas);
  std::string_view hints() const;

  // Returns nothing while it stays open, and else what is to be done once it is closed.
  std::optional<std::function<void()>> take(const Event& event);

 private:
  bool is_only_text() const;
  void move_by(int items);

  std::string title_;
  Lister lister_;
  std::vector<MenuItem> items_;
  int listed_width_ = 0;
  Area inside_;
  int cursor_ = 0;
  int top_ = 0;
};

struct Prompt {
  // Returns false for a key that edits nothing.
  bool edit(Key key);

  std::string label;
  std::function<void(const std::string& text)> accept;  // unset for the search
  std::string text;
};

}  // namespace flamekit::terminal
