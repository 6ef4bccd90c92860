// What a running process has mapped, as Linux lists it, and where those files are.
#pragma once

#include <sys/types.h>

#include <set>
#include <vector>

#include "sampling/machine.h"
#include "sampling/map_record.h"

namespace flamekit {

// `listing` is the content of its /proc/PID/maps. The paths point into it.
std::vector<sampling::MapRecord> code_mappings(pid_t pid, std::string_view listing);

// The lines of such a listing that are of code, as they were last seen.
class ListedCode {
 public:
  struct Changes {
    std::string added;  // as a listing
    bool has_removed = false;
  };

  Changes update(std::string_view listing);
  bool is_empty() const { return lines_.empty(); }

 private:
  std::set<std::string, std::less<>> lines_;
};

// For `Machine::find_home`. It finds a process's own root and pid, which differ from ours in a
// container. A root stays reachable under the returned path for as long as the finder lives.
std::function<sampling::ProcessHome(int32_t pid)> make_home_finder();

}  // namespace flamekit
