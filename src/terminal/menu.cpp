#include "terminal/menu.h"

#include <algorithm>

#include "base/unicode.h"

namespace flamekit::terminal {
namespace {

void draw_frame(Canvas& canvas, Area outer, std::string_view title) {
  const Area inner{outer.x + 1, outer.y + 1, outer.width - 2, outer.height - 2};
  // Slivers of the view beside it would only be clutter.
  canvas.fill({outer.x - 3, outer.y, outer.width + 6, outer.height}, {});
  canvas.fill(outer, {}, U'─');
  canvas.fill({outer.x, inner.y, outer.width, inner.height}, {}, U'│');
  canvas.fill(inner, {});
  canvas.put(outer.x, outer.y, "┌");
  canvas.put(inner.right(), outer.y, "┐");
  canvas.put(outer.x, inner.bottom(), "└");
  canvas.put(inner.right(), inner.bottom(), "┘");
  canvas.put(inner.x + 1, outer.y, " " + std::string(title) + " ", {Tone::strong}, inner.width - 2);
}

}  // namespace

bool Menu::is_only_text() const {
  return std::ranges::none_of(items_, [](const MenuItem& item) { return item.choose != nullptr; });
}

std::string_view Menu::hints() const {
  if (is_only_text()) return "↑↓ scroll  Esc close";
  return items_[static_cast<size_t>(cursor_)].toggle ? "Enter only this  Space this too  Esc close"
                                                     : "Enter choose  Esc close";
}

void Menu::draw(Canvas& canvas) {
  constexpr int kWidest = 100;
  constexpr int kMargin = 3;  // for a mark
  const int room = std::min(canvas.width() - 2, kWidest) - kMargin - 1;
  if (std::exchange(listed_width_, room) != room) items_ = lister_(room);
  int labels = 0;
  int width = width_of(title_);
  for (const MenuItem& item : items_) {
    if (!item.detail.empty()) labels = std::max(labels, std::min(width_of(item.label), room / 2));
  }
  for (const MenuItem& item : items_) {
    width = std::max(
        width, item.detail.empty() ? width_of(item.label) : labels + 2 + width_of(item.detail));
  }
  const auto count = static_cast<int>(items_.size());
  inside_.width = std::min(width, room) + kMargin + 1;
  inside_.height = std::min(count, canvas.height() - 3);
  inside_.x = (canvas.width() - inside_.width) / 2;
  inside_.y = std::max((canvas.height() - 1 - inside_.height) / 2, 1);
  draw_frame(canvas, {inside_.x - 1, inside_.y - 1, inside_.width + 2, inside_.height + 2}, title_);
  move_by(0);
  if (top_ > 0) canvas.put(inside_.right() - 3, inside_.y - 1, " ↑ ");
  if (top_ + inside_.height < count) canvas.put(inside_.right() - 3, inside_.bottom(), " ↓ ");

  for (int y = inside_.y, index = top_; y < inside_.bottom(); ++y, ++index) {
    const MenuItem& item = items_[static_cast<size_t>(index)];
    const bool is_selected = index == cursor_ && !is_only_text();
    const int x = inside_.x + kMargin;
    canvas.fill({inside_.x, y, inside_.width, 1}, {.is_selected = is_selected});
    if (item.is_on) canvas.put(inside_.x + 1, y, "✓", {.is_selected = is_selected});
    if (item.key != 0)
      canvas.put(inside_.x + 1, y, {&item.key, 1}, {Tone::strong, {}, is_selected});
    const bool is_term = !item.choose && !item.detail.empty();
    canvas.put(x, y, item.label, {is_term ? Tone::strong : Tone::plain, {}, is_selected},
               item.detail.empty() ? room : labels);
    canvas.put(x + labels + 2, y, item.detail,
               {is_term ? Tone::plain : Tone::faint, {}, is_selected}, room - labels - 2);
  }
}

void Menu::move_by(int items) {
  const auto count = static_cast<int>(items_.size());
  if (is_only_text()) {
    top_ += items;
  } else {
    cursor_ = std::clamp(cursor_ + items, 0, count - 1);
    top_ = std::max(std::min(top_, cursor_), cursor_ - inside_.height + 1);
  }
  top_ = std::max(std::min(top_, count - inside_.height), 0);
}

std::optional<std::function<void()>> Menu::take(const Event& event) {
  std::function<void()> nothing = [] {};
  if (items_.empty()) return nothing;
  for (const MenuItem& item : items_) {
    if (item.key != 0 && static_cast<Key>(item.key) == event.key) return item.choose;
  }
  switch (event.key) {
    case keys::kUp: move_by(-1); break;
    case keys::kDown: move_by(1); break;
    case keys::kWheelUp: move_by(-3); break;
    case keys::kWheelDown: move_by(3); break;
    case keys::kPageUp: move_by(-inside_.height); break;
    case keys::kPageDown: move_by(inside_.height); break;
    case keys::kHome: move_by(-static_cast<int>(items_.size())); break;
    case keys::kEnd: move_by(static_cast<int>(items_.size())); break;
    case keys::kClick:
      if (!inside_.holds(event.x, event.y) || is_only_text()) return nothing;
      return items_[static_cast<size_t>(top_ + event.y - inside_.y)].choose;
    case ' ':
      if (const auto toggle = items_[static_cast<size_t>(cursor_)].toggle) {
        toggle();
        items_ = lister_(listed_width_);
        break;
      }
      [[fallthrough]];
    case keys::kEnter:
      return is_only_text() ? nothing : items_[static_cast<size_t>(cursor_)].choose;
    default: return nothing;
  }
  return std::nullopt;
}

bool Prompt::edit(Key key) {
  const auto drop_character = [this] {
    const auto is_continuation = [](char byte) { return (byte & 0xc0) == 0x80; };
    while (!text.empty() && is_continuation(text.back())) text.pop_back();
    if (!text.empty()) text.pop_back();
  };
  if (keys::is_character(key)) {
    append_utf8(text, key);
  } else if (key == keys::kBackspace) {
    drop_character();
  } else if (key == keys::control('U') || key == keys::control('W')) {
    text.clear();
  } else {
    return false;
  }
  return true;
}

}  // namespace flamekit::terminal
