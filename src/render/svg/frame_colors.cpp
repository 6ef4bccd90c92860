#include "render/svg/frame_colors.h"

#include <cmath>

#include "formats/interchange/folded/spelling.h"
#include "render/colors/default_colors.h"

namespace flamekit {

Label in_context(Label label, const Label& caller) {
  if (label.inlined && label.module.empty() && caller.kind != FrameKind::group) {
    label.module = caller.module;
    if (label.kind == FrameKind::user) label.kind = caller.kind;
  }
  if (caller.name == "--" || caller.kind == FrameKind::waker) label.kind = FrameKind::waker;
  return label;
}

Color color_of_label(const Label& label, const SvgOptions& options) {
  const std::optional<Paint> paint = options.colors.find(label);
  if (!paint) return default_color(label);
  if (const Color* color = std::get_if<Color>(&*paint)) return *color;
  return std::get<const Ramp*>(*paint)->shade(folded_spelling(label), options.shading);
}

Color color_of_change(const NoiseJudge& is_noise, const FlameBox& box, const Label& label) {
  const std::string_view name = box.depth == 0 ? std::string_view() : label.name;
  if (is_noise && is_noise(name, box.baseline.total, box.weight.total)) {
    return change_color(0);
  }
  // A frame's area times its strength of colour is then its change; but one that is known to be
  // real must not pass for grey.
  const double change = share(box.weight.total - box.baseline.total, box.width);
  const double least = is_noise && change != 0 ? 0.2 : 0;
  return change_color(std::copysign(std::max(std::abs(change), least), change));
}

FramePainter paint_by_label(const SvgOptions& options) {
  return [&options, painted = HashMap<FrameId, Color>()](const FlameBox& /*box*/, FrameId id,
                                                         const Label& label) mutable {
    const auto [entry, is_new] = painted.try_emplace(id);
    if (is_new) entry.value() = color_of_label(label, options);
    return entry->second;
  };
}

std::string folded_spelling(const Label& label) {
  return std::string(label.name).append(folded::kind_suffix(label.kind, label.inlined));
}

}  // namespace flamekit
