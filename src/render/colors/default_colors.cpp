#include "render/colors/default_colors.h"

#include <cmath>

#include "base/module_kind.h"
#include "base/text.h"
#include "model/waits.h"
#include "names/shorten.h"

namespace flamekit {
namespace {

struct Tint {
  double lightness;
  double chroma;
  double hue;
};

// A family's members run from one tone to the other. Yellows turn muddy unless they are lighter.
struct Family {
  Tint first;
  Tint last;
};

constexpr Family kInterpreted{{0.87, 0.085, 178}, {0.76, 0.105, 208}};

Family family_of(FrameKind kind) {
  switch (kind) {
    case FrameKind::user: return {{0.735, 0.150, 24}, {0.875, 0.140, 92}};
    case FrameKind::kernel: return {{0.80, 0.075, 235}, {0.77, 0.090, 262}};
    case FrameKind::jit: return {{0.86, 0.130, 122}, {0.79, 0.115, 168}};
    case FrameKind::waker: return {{0.80, 0.085, 300}, {0.80, 0.085, 325}};
    case FrameKind::group: break;
  }
  return {{0.86, 0.008, 260}, {0.86, 0.008, 260}};
}

// A few clearly different steps tell more than a continuum, and keep the picture's palette small.
double step_of(std::string_view text, uint64_t steps) {
  return static_cast<double>(hash_text(text) % steps) / static_cast<double>(steps - 1);
}

Color mix(const Family& family, double position, double lightening, bool inlined) {
  const auto between = [&](double Tint::* part) {
    return std::lerp(family.first.*part, family.last.*part, position);
  };
  const double lightness = between(&Tint::lightness) + lightening;
  const double chroma = between(&Tint::chroma);
  return Color::from_oklch(inlined ? std::lerp(lightness, 1.0, 0.55) : lightness,
                           inlined ? chroma * 0.45 : chroma, between(&Tint::hue));
}

bool lacks_symbol(std::string_view name) {
  return (name.starts_with('[') && name.ends_with(']')) || name.starts_with("0x") || name == "-" ||
         name == "--";
}

// `--root-label wait` makes roots such as `wait=lock`.
std::optional<WaitReason> wait_named_by(std::string_view name) {
  if (take_prefix(name, kWaitLabel) && take_prefix(name, "=")) return wait_of_label(name);
  return wait_of_frame(name);
}

// None is as warm as the code under it. Those that are mostly idleness are the palest.
Color wait_color(WaitReason reason) {
  constexpr Tint kTints[] = {{0.72, 0.190, 340}, {0.88, 0.035, 250}, {0.72, 0.130, 245},
                             {0.83, 0.095, 200}, {0.84, 0.065, 295}, {0.70, 0.150, 295},
                             {0.88, 0.190, 125}, {0.76, 0.010, 260}};
  const auto [lightness, chroma, hue] = kTints[static_cast<size_t>(reason)];
  return Color::from_oklch(lightness, chroma, hue);
}

}  // namespace

bool is_interpreted(const Label& label) {
  return label.kind == FrameKind::user && is_script_module(label.module);
}

Color default_color(const Label& label) {
  constexpr uint64_t kHues = 11;
  constexpr uint64_t kShades = 4;
  constexpr double kShadeRange = 0.055;
  if (const std::optional<WaitReason> reason = wait_named_by(label.name))
    return wait_color(*reason);
  if (label.kind == FrameKind::group) return legend_color(label.kind, false);

  const double lightening = (step_of(label.name, kShades) - 0.5) * kShadeRange;
  if (label.kind == FrameKind::user && lacks_symbol(label.name)) {
    return Color::from_oklch(0.82 + lightening, 0.022, 70);
  }
  std::string owner = package_of(label.name);
  if (owner.empty()) owner = base_name(label.module);
  if (owner.empty()) owner = label.name;
  const Family family = is_interpreted(label) ? kInterpreted : family_of(label.kind);
  return mix(family, step_of(owner, kHues), lightening, label.inlined);
}

Color legend_color(FrameKind kind, bool inlined) { return mix(family_of(kind), 0.5, 0, inlined); }

Color interpreted_legend_color() { return mix(kInterpreted, 0.5, 0, /*inlined=*/false); }

Color change_color(double change) {
  constexpr double kSteps = 16;
  const double strength = std::ceil(std::min(std::abs(change), 1.0) * kSteps - 0.25) / kSteps;
  return Color::from_oklch(0.90 - 0.20 * strength, (change > 0 ? 0.17 : 0.13) * strength,
                           change > 0 ? 33 : 250);
}

}  // namespace flamekit
