// All that the user has chosen. The same choices give the same screen, so undoing is going back to
// earlier ones, and a live recording can put a new profile under them.
#pragma once

#include "analysis/flame_layout.h"
#include "analysis/function_table.h"
#include "analysis/view.h"
#include "console/option_info.h"

namespace flamekit::terminal {

enum class ViewKind : uint8_t { flames, functions, calls, source, instructions, output };

// From the root, which is the empty one, to a frame of the flame graph.
using FramePath = std::vector<Label>;

struct State {
  ViewKind view = ViewKind::flames;
  std::vector<GivenArgument> filters;
  std::string metric;  // empty: the profile's default
  std::optional<RootBy> root;
  bool is_reversed = false;

  SiblingOrder sibling_order = SiblingOrder::weight;
  FramePath zoom;
  FramePath cursor;

  FunctionOrder function_order = FunctionOrder::self;
  std::string function;  // the one that the filters' keys act on
  std::string subject;   // the one whose calls, source or instructions are shown

  std::string search;
  bool searches_by_pattern = false;
};

}  // namespace flamekit::terminal
