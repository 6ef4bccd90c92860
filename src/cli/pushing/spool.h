// A private folder in which profiles wait for their server, as the bodies of requests. Runs may
// share it: a file's name says which server it is for, and whoever sends or drops one locks it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/pushing/server.h"
#include "io/file.h"

namespace flamekit::cli {

struct SpoolOptions {
  std::string parent;  // empty: the user's folder for state
  uint64_t most_bytes = 256'000'000;
};

struct SpooledProfile {
  // `the interval that ended at 2026-03-01 12:00:05 UTC (34 kB)`.
  std::string description() const;

  std::filesystem::path path;
  uint64_t bytes = 0;
  bool is_for_this_server = false;
};

class Spool {
 public:
  // Makes the folder. Throws Error if it cannot, or if others could read it.
  Spool(const SpoolOptions& options, const Server& server);

  const std::filesystem::path& folder() const { return folder_; }
  uint64_t most_bytes() const { return most_bytes_; }

  // It appears whole or not at all.
  void add(std::string_view body) const;

  // For any server, oldest first.
  std::vector<SpooledProfile> list() const;

  // A lock that lasts as long as the result. Nothing if the profile is locked, or gone.
  static std::optional<File> claim(const SpooledProfile& profile);

  // Removes the oldest until the rest fit, and returns those.
  std::vector<SpooledProfile> trim() const;

 private:
  std::filesystem::path folder_;
  uint64_t most_bytes_;
  std::string name_ending_;
};

}  // namespace flamekit::cli
