// The flame graph: walking it, zooming, and going to what a search has found.
#include <fmt/format.h>

#include "analysis/flame_search.h"
#include "base/text.h"
#include "render/captions.h"
#include "terminal/views/flame_painter.h"

namespace flamekit::terminal {
namespace {

class FlamesView final : public View {
 public:
  using View::View;

  void refresh(Area area) override {
    area_ = area;
    const CallTree& tree = figures().tree();
    const GridKey key{workspace().edition(), follow(tree, state().zoom), state().sibling_order,
                      area.width};
    if (key != grid_key_) {
      const bool is_new_zoom = state().zoom != shown_zoom_;
      grid_.emplace(tree, std::get<StackId>(key), state().sibling_order, state().is_reversed,
                    area.width);
      grid_key_ = key;
      shown_zoom_ = state().zoom;
      if (is_new_zoom)
        top_ = depth_of(grid_->zoom()) - std::min<size_t>(depth_of(grid_->zoom()), 2);
    }
    cursor_ = grid_->nearest_in_sight(follow(tree, state().cursor));
    if (!is_scrolled_away_) reveal_cursor();
  }

  void draw(Canvas& canvas) override {
    if (is_empty()) return draw_notice(canvas, area_, why_empty());
    paint_flames(canvas, {*grid_, area_, top_, cursor_}, workspace());
  }

  bool is_empty() const override { return (*grid_)[0].box.width.is_zero(); }

  Caption caption() override {
    const FlameBox& box = (*grid_)[cursor_].box;
    const Label label = cursor_ == 0 ? Label{"all"} : figures().tree().labels()[box.label];
    const std::string& unit = figures().unit();
    std::vector<std::string> facts;
    if (figures().baseline()) {
      const NoiseJudge& is_noise = workspace().subject().is_noise;
      facts.push_back(describe_change(box.baseline.total, box.weight.total, unit));
      if (is_noise &&
          is_noise(cursor_ == 0 ? "" : label.name, box.baseline.total, box.weight.total))
        facts.emplace_back("within noise");
    } else {
      facts.push_back(describe_part(box.weight.total, figures().whole(), unit));
      if (!box.weight.self.is_zero())
        facts.push_back("self " + format_quantity(box.weight.self, unit));
    }
    if (label.inlined) facts.emplace_back("inlined");
    if (!label.module.empty()) facts.emplace_back(base_name(label.module));
    return {label.name, join(facts, kCaptionDot)};
  }

  std::string_view hints() const override {
    return state().zoom.empty() ? "Enter zoom  / search  f focus  r reverse  F filters"
                                : "Enter zoom  Backspace out  / search  f focus  F filters";
  }

  bool take(const Event& event) override {
    is_scrolled_away_ = event.key == keys::kWheelUp || event.key == keys::kWheelDown;
    switch (event.key) {
      case keys::kUp: climb(1); break;
      case keys::kDown: descend(1); break;
      case keys::kPageUp: climb(area_.height); break;
      case keys::kPageDown: descend(area_.height); break;
      case keys::kHome: point_at(grid_->zoom()); break;
      case keys::kEnd: descend(INT32_MAX); break;
      case keys::kLeft: step_aside(-1); break;
      case keys::kRight: step_aside(1); break;
      case keys::kEnter: zoom_to(cursor_); break;
      case 'w': zoom_in(); break;
      case 's':
      case keys::kBackspace: zoom_out(); break;
      case 'a': pan(-1); break;
      case 'd': pan(1); break;
      case 'o': turn_order(); break;
      case keys::kWheelUp: top_ -= std::min<size_t>(top_, kWheelRows); break;
      case keys::kWheelDown: top_ = std::min(top_ + kWheelRows, last_top()); break;
      case keys::kClick:
      case keys::kRightClick: return click(event);
      default: return false;
    }
    return true;
  }

  void seek(Seek which) override {
    const std::vector<StackId>& stacks = matches().stacks;
    if (stacks.empty()) return;
    const size_t step = which == Seek::next ? 1 : stacks.size() - 1;
    match_ = which == Seek::first ? 0 : (match_ + step) % stacks.size();
    show(stacks[match_]);
  }

  std::string describe_matches() override {
    if (matches().stacks.empty()) return "no match";
    return fmt::format("{} of {}, in all {}", match_ + 1, matches().stacks.size(),
                       format_share(share(matches().weight, figures().whole())));
  }

 private:
  using GridKey = std::tuple<uint64_t, StackId, SiblingOrder, int>;
  static constexpr size_t kNoBox = FlameGrid::kNoBox;
  static constexpr size_t kWheelRows = 3;

  size_t depth_of(size_t box) const { return (*grid_)[box].box.depth; }
  size_t height() const { return static_cast<size_t>(area_.height); }

  // A last row may hold dots.
  size_t last_top() const {
    return grid_->rows().size() + 1 - std::min(grid_->rows().size() + 1, height());
  }

  // Some of what the cursor's frame calls stays in sight too.
  void reveal_cursor() {
    const size_t depth = depth_of(cursor_);
    const size_t lowest = std::min(depth + height() / 3, grid_->rows().size());
    top_ =
        std::min({std::max(top_, lowest + 1 - std::min(lowest + 1, height())), depth, last_top()});
  }

  void point_at(size_t box) {
    if (box != kNoBox) workspace().point_at(grid_->path_of(box));
  }

  void climb(int rows) {
    size_t box = cursor_;
    for (; rows > 0 && box != 0; --rows) box = (*grid_)[box].parent;
    point_at(box);
  }

  size_t widest_callee(size_t box) const {
    size_t widest = kNoBox;
    if (depth_of(box) + 1 == grid_->rows().size()) return widest;
    for (const size_t callee : grid_->rows()[depth_of(box) + 1]) {
      if ((*grid_)[callee].parent != box) continue;
      if (widest == kNoBox || (*grid_)[callee].box.width > (*grid_)[widest].box.width)
        widest = callee;
    }
    return widest;
  }

  void descend(int rows) {
    size_t box = cursor_;
    for (size_t next = 0; rows > 0 && (next = widest_callee(box)) != kNoBox; --rows) box = next;
    if (box == cursor_ && (*grid_)[box].box.hides_children)
      workspace().say("What it calls is too narrow to draw; Enter zooms in");
    point_at(box);
  }

  void step_aside(int step) {
    const std::vector<size_t>& row = grid_->rows()[depth_of(cursor_)];
    const auto place = std::ranges::find(row, cursor_) - row.begin() + step;
    if (place >= 0 && place < std::ssize(row)) point_at(row[static_cast<size_t>(place)]);
  }

  void zoom_to(size_t box) {
    if (box == kNoBox || box == grid_->zoom()) return;
    workspace().change([&](State& next) { next.zoom = grid_->path_of(box); });
  }

  // To the first frame on the way to the cursor that is narrower, or else on along the widest.
  void zoom_in() {
    const Weight width = (*grid_)[grid_->zoom()].box.width;
    size_t target = kNoBox;
    for (size_t box = cursor_; depth_of(box) > depth_of(grid_->zoom());
         box = (*grid_)[box].parent) {
      if ((*grid_)[box].box.width < width) target = box;
    }
    if (target == kNoBox) {
      target = grid_->zoom();
      while (target != kNoBox && (*grid_)[target].box.width == width)
        target = widest_callee(target);
      point_at(target);
    }
    zoom_to(target);
  }

  // A caller that is no wider would show just the same.
  void zoom_out() {
    const Weight width = (*grid_)[grid_->zoom()].box.width;
    size_t box = grid_->zoom();
    while (box != 0 && (*grid_)[box].box.width == width) box = (*grid_)[box].parent;
    zoom_to((*grid_)[box].box.width == (*grid_)[0].box.width ? 0 : box);
  }

  void pan(int step) {
    const size_t box = grid_->neighbour(grid_->zoom(), step);
    point_at(box);
    zoom_to(box);
  }

  void turn_order() {
    const bool is_by_name = state().sibling_order == SiblingOrder::weight;
    workspace().change([&](State& next) {
      next.sibling_order = is_by_name ? SiblingOrder::name : SiblingOrder::weight;
    });
    workspace().say(is_by_name ? "Frames are in the order of their names" : "The widest are left");
  }

  // The second click on a frame zooms.
  bool click(const Event& event) {
    const size_t box = grid_->box_at(event.x, top_ + static_cast<size_t>(event.y - area_.y));
    if (box == kNoBox) return false;
    is_scrolled_away_ = true;  // the frame has to stay under the pointer
    if (event.key == keys::kClick && box == cursor_) {
      is_scrolled_away_ = false;
      zoom_to(box);
    }
    point_at(box);
    return true;
  }

  const FlameMatches& matches() {
    const auto key = std::tuple(workspace().edition(), state().search, state().searches_by_pattern);
    if (key == matches_key_) return matches_;
    FrameMarks marks;
    for (const Label& label : figures().tree().labels())
      marks.add(workspace().matches(label.name) ? 1 : 0);
    matches_ = find_in_flames(figures().tree(), marks);
    matches_key_ = key;
    if (match_ >= matches_.stacks.size()) match_ = 0;
    return matches_;
  }

  // One that is out of sight, or too narrow for its name, gets the widest zoom that shows it.
  void show(StackId stack) {
    constexpr int kReadableColumns = 6;
    const CallTree& tree = figures().tree();
    is_scrolled_away_ = false;
    workspace().point_at(path_to(tree, stack));
    const FlameGrid::Placed& near = (*grid_)[grid_->nearest_in_sight(stack)];
    if (near.box.stack == stack && near.width() >= kReadableColumns && !near.is_above_zoom) return;

    const FlameGrid around(tree, stack, state().sibling_order, state().is_reversed, area_.width);
    size_t zoom = around.zoom();
    const auto is_readable_in = [&](size_t box) {
      return share(around[around.zoom()].box.width, around[box].box.width) * area_.width >=
             kReadableColumns;
    };
    while (zoom != 0 && is_readable_in(around[zoom].parent)) zoom = around[zoom].parent;
    workspace().change([&](State& next) { next.zoom = around.path_of(zoom); });
  }

  Area area_;
  std::optional<FlameGrid> grid_;
  GridKey grid_key_;
  FramePath shown_zoom_;
  size_t cursor_ = 0;
  size_t top_ = 0;
  bool is_scrolled_away_ = false;

  FlameMatches matches_;
  std::tuple<uint64_t, std::string, bool> matches_key_;
  size_t match_ = 0;
};

}  // namespace

std::unique_ptr<View> make_flames_view(Workspace& workspace) {
  return std::make_unique<FlamesView>(workspace);
}

}  // namespace flamekit::terminal
