// What differs between one style of flame graph and another. flamekit's own is the DefaultLook, and
// flamegraph.pl's is in compat/.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "render/svg/options.h"
#include "render/svg/text_fit.h"

namespace flamekit {

// Whether a frame's change is only chance. The root has no name.
using NoiseJudge = std::function<bool(std::string_view function, Weight before, Weight after)>;

struct Scene;
struct SceneFrame;

// In pixels.
struct Geometry {
  double width = 0;
  double margin = 0;  // left and right
  double header = 0;
  double footer = 0;
  double row = 0;
  double frame_drop = 0;     // from the top of a row to its frames
  double gap = 0;            // between neighbours
  double text_padding = 0;   // of a frame's width, what its label leaves free
  double least_visible = 0;  // narrower frames appear only on zooming in
  double least_element = 0;  // narrower frames share one path for each colour
  uint32_t rows = 0;

  double inner_width() const { return width - 2 * margin; }
  double height() const { return header + rows * row + footer; }
};

// How the picture behaves in a browser: `Behaviour` in web/src/svg/data.ts.
struct Behaviour {
  std::string_view match_color;
  bool fades_others = false;  // than those that match
  bool matches_case = false;
  bool takes_patterns = false;     // in its search box, and not plain text, until the user chooses
  bool follows_scrolling = false;  // it opens at its root, and the header stays in sight
  int toolbar_top = 0;

  // If set, a frame's title follows this in the element `details`, and the script shows no tooltip.
  std::optional<std::string> status_prefix;
};

struct LookTraits {
  Geometry geometry;  // without its rows, which the frames decide
  FlameRules rules;
  TextFitter fitter;
  Behaviour behaviour;
  std::string root_name;
  bool shortens_names = false;
  bool has_light_text = false;  // on dark frames
  std::string (Color::*spell_color)() const = &Color::to_hex;
  std::string encoding;  // what the file declares, if that is not UTF-8
};

using XmlAttributes = std::vector<std::pair<std::string, std::string>>;

struct FrameMarkup {
  std::string title;  // the tooltip, where no script runs
  bool is_link = false;
  XmlAttributes attributes;
};

// Frames with one `id` have one label.
using FramePainter = std::function<Color(const FlameBox& box, FrameId id, const Label& label)>;

class SvgLook {
 public:
  virtual ~SvgLook() = default;

  virtual LookTraits traits(const SvgOptions& options) const = 0;

  // The scene has no frames yet.
  virtual FramePainter painter(const CallTree& tree, const Scene& scene) const = 0;

  virtual FrameMarkup markup(const Scene& scene, const SceneFrame& frame) const = 0;

  // The XML before the frames, and that after them. The script expects the elements `title`,
  // `header` and `footer` among the captions.
  virtual std::string backdrop(const Scene& scene) const = 0;
  virtual std::string captions(const Scene& scene) const = 0;
};

}  // namespace flamekit
