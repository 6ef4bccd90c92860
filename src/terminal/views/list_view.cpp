#include "terminal/views/list_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/unicode.h"
#include "names/shorten.h"

namespace flamekit::terminal {
namespace {

constexpr int kColumnGap = 2;

// The columns after the name go first, if it would be too narrow.
std::vector<ListColumn> fit_columns(std::vector<ListColumn> columns, int width) {
  constexpr int kLeastNameWidth = 30;
  const auto rest = [&] {
    int left = width - 1;
    for (const ListColumn& column : columns) left -= column.width + kColumnGap;
    return left + kColumnGap;
  };
  while (rest() < kLeastNameWidth && columns.back().width != 0) columns.pop_back();
  const int stretch = std::max(rest(), 1);
  for (ListColumn& column : columns) {
    if (column.width == 0) column.width = stretch;
  }
  return columns;
}

void draw_margin(Canvas& canvas, const std::vector<std::string>& forms, Area place, Style style) {
  style.tone = Tone::quoted;
  for (const std::string& form : forms) {
    if (width_of(form) > place.width && &form != &forms.back()) continue;
    canvas.put(std::max(place.right() - width_of(form), place.x), place.y, form, style,
               place.width);
    return;
  }
}

}  // namespace

void ListView::refresh(Area area) {
  area_ = area;
  const auto height = static_cast<size_t>(rows_in_sight());
  if (const std::optional<size_t> row = update()) {
    cursor_ = *row;
    if (cursor_ < top_ || cursor_ >= top_ + height) top_ = cursor_ - std::min(cursor_, height / 2);
    if (cursor_ < size()) note_cursor();
  }
  // The row above stays in sight, as it may be a caption or the instruction that was slow.
  const size_t margin = std::min<size_t>(height / 4, 2);
  top_ = std::min(top_, cursor_ - std::min(cursor_, margin));
  top_ = std::max(top_, cursor_ + margin + 1 - std::min(cursor_ + margin + 1, height));
  top_ = std::min(top_, size() - std::min(size(), height));
}

void ListView::draw(Canvas& canvas) {
  if (size() == 0) return draw_notice(canvas, area_, notice());
  const std::vector<ListColumn> shown = fit_columns(columns(), area_.width);
  int x = area_.x + 1;
  for (const ListColumn& column : shown) {
    const int padding = is_numeric(column.kind) ? column.width - width_of(column.heading) : 0;
    canvas.put(x + padding, area_.y, column.heading,
               {column.is_sorted ? Tone::strong : Tone::faint, {}, false, column.is_sorted},
               column.width);
    if (column.on_click) canvas.on_click({x, area_.y, column.width, 1}, column.on_click);
    x += column.width + kColumnGap;
  }
  for (int line = 0; line < rows_in_sight(); ++line) {
    const size_t row = top_ + static_cast<size_t>(line);
    if (row < size()) draw_row(canvas, shown, row, area_.y + 1 + line);
  }
}

void ListView::draw_row(Canvas& canvas, const std::vector<ListColumn>& shown, size_t row, int y) {
  const ListRow content = row_at(row);
  const Style style{.is_selected = row == cursor_};
  canvas.fill({area_.x, y, area_.width, 1}, style);
  int x = area_.x + 1;
  canvas.put(x, y, content.caption, {Tone::strong, {}, style.is_selected});
  for (size_t i = 0; i < std::min(shown.size(), content.cells.size()); ++i) {
    Style own = style;
    const bool is_text = shown[i].kind == ColumnKind::name || shown[i].kind == ColumnKind::code;
    if (is_text && workspace().matches(searched_text(row))) {
      own.is_underlined = canvas.colors() == ColorRange::none || style.is_selected;
      if (!style.is_selected) own.fill = kMatchColor;
    }
    if (i + 2 == shown.size())
      draw_margin(canvas, content.margins, {1, y, x - 1 - kColumnGap, 1}, style);
    draw_cell(canvas, shown[i], {x, y, shown[i].width, 1}, content.cells[i], own);
    x += shown[i].width + kColumnGap;
  }
}

void ListView::draw_cell(Canvas& canvas, const ListColumn& column, Area place, const Cell& cell,
                         Style style) const {
  std::string text = spell_for_people(cell, column.kind, figures().unit());
  if (column.kind == ColumnKind::name)
    text = shortened_to_width(text, static_cast<size_t>(place.width));
  std::string_view shown = text;
  for (size_t gone = 0; column.kind == ColumnKind::code && gone < shift_ && !shown.empty();)
    gone += static_cast<size_t>(column_width(take_character(shown)));
  style.tone = cell.tone;
  const int padding = is_numeric(column.kind) ? std::max(place.width - width_of(shown), 0) : 0;
  canvas.put(place.x + padding, place.y, shown, style, place.width);
}

void ListView::move_to(size_t row) {
  if (row >= size()) return;
  cursor_ = row;
  note_cursor();
}

void ListView::move_by(ptrdiff_t rows) {
  const ptrdiff_t last = std::max<ptrdiff_t>(static_cast<ptrdiff_t>(size()) - 1, 0);
  move_to(
      static_cast<size_t>(std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(cursor_) + rows, 0, last)));
}

bool ListView::take(const Event& event) {
  constexpr size_t kShiftColumns = 16;
  if (size() == 0) return false;
  if (press(event.key)) return true;
  switch (event.key) {
    case keys::kUp: move_by(-1); break;
    case keys::kDown: move_by(1); break;
    case keys::kWheelUp: move_by(-3); break;
    case keys::kWheelDown: move_by(3); break;
    case keys::kPageUp: move_by(-rows_in_sight()); break;
    case keys::kPageDown: move_by(rows_in_sight()); break;
    case keys::kHome: move_to(0); break;
    case keys::kEnd: move_to(size() - 1); break;
    case keys::kLeft: shift_ -= std::min(shift_, kShiftColumns); break;
    case keys::kRight: shift_ = std::min(shift_ + kShiftColumns, 16 * kShiftColumns); break;
    case keys::kClick:
    case keys::kRightClick: {
      const size_t row = top_ + static_cast<size_t>(event.y - area_.y - 1);
      if (event.y == area_.y || row >= size()) return false;
      event.key == keys::kClick&& row == cursor_ ? void(press(keys::kEnter)) : move_to(row);
      break;
    }
    default: return false;
  }
  return true;
}

std::vector<size_t> ListView::rows_to_seek() const {
  const bool is_searching = workspace().is_searching();
  std::vector<size_t> rows;
  for (size_t row = 0; row < size(); ++row) {
    if (is_searching ? workspace().matches(searched_text(row)) : !heat_of(row).is_zero())
      rows.push_back(row);
  }
  if (!is_searching)
    std::ranges::stable_sort(rows, std::greater(), [this](size_t row) { return heat_of(row); });
  return rows;
}

size_t ListView::hottest_row() const {
  size_t hottest = 0;
  for (size_t row = 0; row < size(); ++row) {
    if (heat_of(row) > heat_of(hottest)) hottest = row;
  }
  return hottest;
}

void ListView::seek(Seek which) {
  const std::vector<size_t> rows = rows_to_seek();
  if (rows.empty()) return;
  auto place = static_cast<size_t>(std::ranges::find(rows, cursor_) - rows.begin());
  if (place == rows.size() && workspace().is_searching()) {
    place = static_cast<size_t>(std::ranges::lower_bound(rows, cursor_) - rows.begin());
    if (which == Seek::next) place += rows.size() - 1;
  } else if (place == rows.size()) {
    which = Seek::first;
  }
  place += which == Seek::next ? 1 : rows.size() - 1;
  move_to(rows[which == Seek::first ? 0 : place % rows.size()]);
}

std::string ListView::describe_matches() {
  const std::vector<size_t> rows = rows_to_seek();
  const auto place = std::ranges::find(rows, cursor_);
  if (rows.empty()) return "no match";
  if (place == rows.end()) return fmt::format("{} found", rows.size());
  return fmt::format("{} of {}", place - rows.begin() + 1, rows.size());
}

ListColumn ListView::amount_column(std::string heading, ColumnKind kind) const {
  constexpr int kWidthOfMeasure = 7;  // as `1.24 ms`
  const std::string& unit = figures().unit();
  Weight most = figures().whole();
  if (const auto before = figures().baseline())
    most = std::max(most, magnitude_of(figures().profile(), *before));
  const int width = std::max({kWidthOfMeasure, width_of(heading),
                              width_of(spell_for_people({most}, ColumnKind::amount, unit))});
  return {std::move(heading), kind, kind == ColumnKind::change ? width + 1 : width};
}

void ListView::add_amount(ListRow& row, Weight amount, Weight whole) {
  const double part = share(amount, whole);
  const Tone tone = std::abs(part) >= kNotableShare ? Tone::strong : Tone::plain;
  row.cells.push_back(amount.is_zero() ? Cell() : Cell{amount, tone});
  row.cells.push_back(amount.is_zero() ? Cell() : Cell{part, tone});
}

std::vector<ListColumn> ListView::change_columns() const {
  return {amount_column("Before"),
          amount_column("After"),
          amount_column("Change", ColumnKind::change),
          {"%", ColumnKind::share_change, 8}};
}

void ListView::add_change(ListRow& row, Weight before, Weight after, bool is_noise) {
  const Weight change = after - before;
  const Tone tone = is_noise || change.is_zero() ? Tone::faint
                    : change.is_negative()       ? Tone::better
                                                 : Tone::worse;
  row.cells.insert(row.cells.end(), {{before}, {after}, {change, tone}});
  row.cells.push_back(before.is_zero() ? Cell{after.is_zero() ? "" : "new", tone}
                                       : Cell{share(change, before.magnitude()), tone});
}

void ListView::open(ViewKind view, std::string_view function) {
  workspace().change([&](State& next) {
    next.view = view;
    next.subject = next.function = function;
  });
}

}  // namespace flamekit::terminal
