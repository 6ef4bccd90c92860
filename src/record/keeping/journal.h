// An unfinished .flame file that grows with a recording, and is what remains if flamekit is killed.
#pragma once

#include "io/file.h"
#include "model/diagnostics.h"
#include "model/profile.h"

namespace flamekit {

// The file outlives this, unless it is removed.
class Journal {
 public:
  // The first `add` makes it: at `output` if that is not empty, or else as a spare file.
  Journal(std::string stem, std::string output)
      : stem_(std::move(stem)), output_(std::move(output)) {}

  // If the file cannot grow, or has been removed, all of it is written to another place. Throws
  // Error if there is none.
  void add(const Profile& draft, const Diagnostics& diagnostics);

  // Empty if there is no such file, or if another has taken its place.
  std::string path() const;

  void remove() const;

 private:
  bool append(std::string_view part);
  void rewrite_at(const std::string& new_path, std::string_view part);

  std::string stem_;
  std::string output_;
  std::string path_;
  File file_;
  uint64_t size_ = 0;  // of its whole parts
};

}  // namespace flamekit
