// What each menu holds.
#pragma once

#include "terminal/menu.h"
#include "terminal/workspace.h"

namespace flamekit::terminal {

// `ask` opens a line to type in, for a filter that takes a value.
Menu filter_menu(Workspace& workspace, std::function<void(Prompt)> ask);

Menu thread_menu(Workspace& workspace);
Menu metric_menu(Workspace& workspace);
Menu action_menu(Workspace& workspace);
Menu quality_menu(const Workspace& workspace);
Menu help_menu(bool is_live);

}  // namespace flamekit::terminal
