// Where the .NET processes under a command write the dumps that flamekit asked for. A folder of
// their own takes with it those of processes that were too short to be seen, and a build server
// that outlives the command then has nowhere to write.
#pragma once

#include "io/environment.h"
#include "io/scratch_folder.h"

namespace flamekit::runtimes::dotnet {

class DumpFolder {
 public:
  // Sets the variables, unless the user's own already ask for dumps or forbid them.
  explicit DumpFolder(Environment& environment);
  DumpFolder(const DumpFolder&) = delete;
  DumpFolder& operator=(const DumpFolder&) = delete;

  // Perf maps land in the same folder, but those were asked for by the user or by a script. They go
  // where they would have been. A process that still writes to one does not notice.
  void release_maps() const;

 private:
  std::optional<ScratchFolder> folder_;
};

}  // namespace flamekit::runtimes::dotnet
