// How a sampler names a thread, and tells of a mapping.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sampling/dates.h"

namespace flamekit::sampling {

struct TaskIds {
  int32_t pid = -1;
  int32_t tid = -1;
};

struct MapRecord {
  TaskIds task;
  uint64_t start = 0;
  uint64_t size = 0;
  uint64_t file_offset = 0;
  std::string_view path;
  std::string build_id;
  std::string other_path;  // see BinaryName
  bool is_code = true;

  // With no build id, these show whether the file at the path is still the one that was mapped.
  FileNumber file;
  std::optional<DateRange> made;
};

}  // namespace flamekit::sampling
