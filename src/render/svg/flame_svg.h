// Draws a call tree as an SVG flame graph.
//
// The file is a finished still picture, and also holds its frames as compact data, from which its
// script redraws it in a browser.
#pragma once

#include <string>

#include "analysis/call_tree.h"
#include "io/output.h"
#include "render/svg/look.h"

namespace flamekit {

// What the tree's weights are, for the captions.
struct FlameSubject {
  std::string name;  // the title; if it is empty, the kind of graph is
  std::string metric;
  std::string unit;
  std::vector<std::string> remarks;  // shown after the totals
  bool is_reversed = false;
  NoiseJudge is_noise;  // may be set for a difference
};

void write_flame_svg(const CallTree& tree, const FlameSubject& subject, const SvgOptions& options,
                     const SvgLook& look, Output& output);

}  // namespace flamekit
