#include "terminal/views/flame_painter.h"

#include "base/unicode.h"
#include "names/shorten.h"
#include "render/colors/default_colors.h"
#include "render/svg/frame_colors.h"

namespace flamekit::terminal {
namespace {

constexpr Color kCursorColor{0x1c, 0x3f, 0xd0};
constexpr Color kCursorAmongChanges{0x87, 0x00, 0x87};  // where blue means less
constexpr Color kFadedColor{0xc6, 0xc6, 0xc6};

class FlamePainting {
 public:
  FlamePainting(Canvas& canvas, const FlamePicture& picture, Workspace& workspace)
      : canvas_(canvas),
        picture_(picture),
        grid_(picture.grid),
        workspace_(workspace),
        tree_(workspace.figures().tree()),
        shows_change_(!tree_.rows().baseline.empty() ||
                      grid_[0].box.weight.total != grid_[0].box.width) {}

  void paint() {
    for (int row = 0; row < picture_.area.height; ++row) {
      const size_t depth = picture_.top + static_cast<size_t>(row);
      if (depth > grid_.rows().size()) break;
      const int y = picture_.area.y + row;
      if (depth > 0) {
        for (const size_t caller : grid_.rows()[depth - 1]) mark_narrow_callees(grid_[caller], y);
      }
      if (depth == grid_.rows().size()) break;
      for (const size_t box : grid_.rows()[depth]) paint_box(box, y);
    }
  }

 private:
  // Without these dots, such a frame would seem to spend that time itself.
  void mark_narrow_callees(const FlameGrid::Placed& caller, int y) {
    const FlameBox& box = caller.box;
    if (caller.is_above_zoom || workspace_.state().is_reversed) return;
    const Weight own = std::max(box.weight.self.magnitude(), box.baseline.self.magnitude());
    const int end = grid_.column_of(box.start + box.width - own);
    canvas_.fill({caller.left, y, end - caller.left, 1}, {Tone::faint}, U'·');
  }

  Label label_of(size_t index) const {
    if (index == 0) return {.name = "all", .kind = FrameKind::group};
    const Label& label = tree_.labels()[grid_[index].box.label];
    size_t host = grid_[index].parent;
    while (host != 0 && label.inlined && tree_.labels()[grid_[host].box.label].module.empty())
      host = grid_[host].parent;
    return host == 0 ? label : in_context(label, tree_.labels()[grid_[host].box.label]);
  }

  Color change_of(size_t index, const Label& label) const {
    return color_of_change(workspace_.subject().is_noise, grid_[index].box, label);
  }

  Style style_of(size_t index, const Label& label) const {
    const bool is_cursor = index == picture_.cursor;
    const bool is_match = index != 0 && workspace_.matches(label.name);
    Style style{.is_underlined = !is_cursor && label.name == workspace_.state().function};
    if (canvas_.colors() == ColorRange::none) {
      style.is_selected = is_cursor;
      style.is_underlined = workspace_.is_searching() ? is_match : style.is_underlined;
      style.tone = is_match ? Tone::strong : grid_[index].is_above_zoom ? Tone::faint : Tone::plain;
    } else if (is_cursor) {
      style = {Tone::strong, shows_change_ ? kCursorAmongChanges : kCursorColor};
    } else if (workspace_.is_searching() || grid_[index].is_above_zoom) {
      style.fill = is_match ? kMatchColor : kFadedColor;
    } else {
      style.fill = shows_change_ ? change_of(index, label) : default_color(label);
    }
    return style;
  }

  // A sign says what colour alone would, where there is none or little.
  std::string_view edge_of(size_t index, const Label& label) const {
    if (canvas_.colors() == ColorRange::rich) return "▏";
    if (!shows_change_ || change_of(index, label) == change_color(0)) return "│";
    const FlameBox& box = grid_[index].box;
    return box.weight.total > box.baseline.total ? "+" : "-";
  }

  void paint_box(size_t index, int y) {
    const FlameGrid::Placed& placed = grid_[index];
    const Label label = label_of(index);
    const Style style = style_of(index, label);
    const Style blank{style.tone, style.fill, style.is_selected};
    const bool is_bare = canvas_.colors() == ColorRange::none && !style.is_selected;
    canvas_.fill({placed.left, y, placed.width(), 1}, is_bare ? Style{Tone::faint} : blank,
                 is_bare ? U'─' : U' ');
    canvas_.put(placed.left, y, edge_of(index, label), blank);
    const int room = placed.width() - 1;
    if (room < 3) return;
    const auto columns = static_cast<size_t>(room);
    canvas_.put(
        placed.left + 1, y,
        label.kind == FrameKind::group ? label.name : shortened_to_width(label.name, columns),
        style, room);
  }

  Canvas& canvas_;
  const FlamePicture& picture_;
  const FlameGrid& grid_;
  Workspace& workspace_;
  const CallTree& tree_;
  bool shows_change_;
};

}  // namespace

void paint_flames(Canvas& canvas, const FlamePicture& picture, Workspace& workspace) {
  FlamePainting(canvas, picture, workspace).paint();
}

}  // namespace flamekit::terminal
