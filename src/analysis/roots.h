// The root frames that `--by` asks for.
#pragma once

#include "analysis/call_tree.h"

namespace flamekit {

// Unless the input names it, a process goes by the last name of its main thread, or else by the
// first name of a thread seen in it.
IdVector<TrackId, StringId> process_names(const Profile& profile);

// By name: `worker`. By thread: `worker (4108)`. By process: `server (4100)`, or the thread's name
// where the input gives no process id.
RootNamer root_namer(const Profile& profile, RootBy root);

}  // namespace flamekit
