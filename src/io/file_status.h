// Which file a path leads to, and when that was written.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/file.h"

namespace flamekit {

// In nanoseconds since 1970.
using Date = int64_t;

// As /proc/PID/maps gives it. An inode of zero means that it is not known.
struct FileNumber {
  uint32_t major_device = 0;
  uint32_t minor_device = 0;
  uint64_t inode = 0;

  bool operator==(const FileNumber&) const = default;
};

struct FileStatus {
  // The latest that its content can have been put at its path. `cp -p` and `mv` keep an old
  // `modified`, so this is `touched`, unless a new link explains that, as perf's cache makes them.
  Date written() const { return links > 1 ? modified : touched; }

  bool operator==(const FileStatus&) const = default;

  FileNumber number;
  uint64_t size = 0;
  uint64_t links = 0;
  Date modified = 0;  // its content, unless a program has set another date
  Date touched = 0;   // its content, name or attributes; no program can set this
};

// Each gives nothing unless there is a regular file.
std::optional<FileStatus> status_of(const File& file);
std::optional<FileStatus> status_of(const std::string& path);

struct InputStatus {
  std::optional<Date> created;
  Date modified = 0;
};

// By the name of an Input. A pipe or a URL has none.
std::optional<InputStatus> status_of_input(const std::string& name);

// When the oldest of these inputs was saved, among those that are files.
std::optional<Date> date_of_oldest(const std::vector<std::string>& inputs);

}  // namespace flamekit
