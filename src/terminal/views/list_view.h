// A view that is a table with a cursor. Only the rows in sight are ever spelled out.
#pragma once

#include "terminal/views/view.h"

namespace flamekit::terminal {

struct ListColumn {
  std::string heading;
  ColumnKind kind = ColumnKind::text;
  int width = 0;                   // zero: what the others leave
  std::function<void()> on_click;  // of its heading
  bool is_sorted = false;
};

struct ListRow {
  std::vector<Cell> cells;
  std::string caption;  // in place of cells

  // The first of these that has room stands over all but the last two columns.
  std::vector<std::string> margins;
};

class ListView : public View {
 public:
  using View::View;

  void refresh(Area area) final;
  void draw(Canvas& canvas) final;
  bool is_empty() const final { return size() == 0; }
  bool take(const Event& event) final;
  void seek(Seek which) final;
  std::string describe_matches() final;

 protected:
  // Makes the rows afresh, unless they still hold. Returns the row for the cursor if it did.
  virtual std::optional<size_t> update() = 0;

  virtual size_t size() const = 0;
  virtual std::vector<ListColumn> columns() = 0;
  virtual ListRow row_at(size_t row) = 0;
  virtual std::string_view searched_text(size_t row) const = 0;
  virtual std::string notice() = 0;  // if there are no rows

  virtual void note_cursor() {}
  virtual bool press(Key /*key*/) { return false; }

  // How much a row matters. Without a search, `n` goes through the rows by it.
  virtual Weight heat_of(size_t /*row*/) const { return {}; }

  size_t cursor() const { return cursor_; }
  void move_to(size_t row);
  size_t hottest_row() const;
  int screen_width() const { return area_.width; }

  // A column for amounts, and the two cells of an amount and its share of `whole`.
  ListColumn amount_column(std::string heading, ColumnKind kind = ColumnKind::amount) const;
  static ListColumn share_column() { return {"%", ColumnKind::share, 6}; }
  static void add_amount(ListRow& row, Weight amount, Weight whole);

  // Before, after and the change, for a difference.
  std::vector<ListColumn> change_columns() const;
  static void add_change(ListRow& row, Weight before, Weight after, bool is_noise);

  // Shows the calls, the source or the instructions of a function.
  void open(ViewKind view, std::string_view function);

 private:
  int rows_in_sight() const { return area_.height - 1; }
  void move_by(ptrdiff_t rows);
  std::vector<size_t> rows_to_seek() const;
  void draw_row(Canvas& canvas, const std::vector<ListColumn>& shown, size_t row, int y);
  void draw_cell(Canvas& canvas, const ListColumn& column, Area place, const Cell& cell,
                 Style style) const;

  Area area_;
  size_t cursor_ = 0;
  size_t top_ = 0;
  size_t shift_ = 0;  // the columns of code that are out of sight on the left
};

}  // namespace flamekit::terminal
