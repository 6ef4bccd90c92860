// The files `/tmp/perf-PID.map` that JITs write only because flamekit asked them to.
#pragma once

#include <map>

#include "record/runtimes/runtime.h"

namespace flamekit::runtimes {

class RequestedJitMaps {
 public:
  explicit RequestedJitMaps(const RuntimeContext& context)
      : machine_(context.machine), session_(context.session) {}

  // The map need not exist yet.
  void add(pid_t pid) { homes_.try_emplace(pid, machine_.find_home(pid)); }

  // The session keeps them open, so their names can still be read afterwards.
  void remove_all();

 private:
  const sampling::Machine& machine_;
  sampling::Session& session_;
  std::map<pid_t, sampling::ProcessHome> homes_;
};

}  // namespace flamekit::runtimes
