// The steps that both a key and a menu can take.
#pragma once

#include "terminal/screen/event.h"
#include "terminal/workspace.h"

namespace flamekit::terminal {

struct Action {
  char key;
  std::string label;
  std::function<void()> run;
};

// The filters that can be made from what is under the cursor.
std::vector<Action> actions_at_cursor(Workspace& workspace);

// Adds the filter, or removes it if it is there.
void toggle_filter(Workspace& workspace, const GivenArgument& filter);

// The value of `--thread` that picks this track.
std::string thread_filter_for(const Profile& profile, TrackId track);

// A pattern for just this text.
std::string exactly(std::string_view text);

// The function that the other views are to be about: the chosen one, or else the hottest.
std::string function_to_show(Workspace& workspace);

}  // namespace flamekit::terminal
