// A file in memory, of which only the pages that are touched are read.
//
// A mapping shows whatever is written to its file later, so the parts that must stay as they are
// can be replaced, in place, by copies. The rest is to be read under a FaultGuard, and believed
// only if the file has not changed afterwards.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "io/file_status.h"
#include "symbols/binary.h"

namespace flamekit {

class MappedFile {
 public:
  // Null if it is empty or cannot be mapped.
  static std::unique_ptr<MappedFile> map(File file);

  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  // Writing to them does not reach the file. `copy` undoes what was written.
  std::span<char> bytes() const { return bytes_; }
  const FileStatus& status() const { return status_; }

  // Returns false if the file had changed already.
  bool copy(const std::vector<FileRange>& ranges);

  // The file is then closed, and no longer matters.
  void copy_all();
  bool is_copied() const { return file_.descriptor() < 0; }

  bool has_changed();

 private:
  struct Copy {
    FileRange range;
    uint64_t hash;
  };

  MappedFile(File file, const FileStatus& status, std::span<char> bytes)
      : file_(std::move(file)), status_(status), bytes_(bytes) {}

  bool read_in_place(FileRange pages);
  bool still_holds_copies() const;

  File file_;
  FileStatus status_;
  std::span<char> bytes_;
  std::vector<Copy> copies_;
  bool has_changed_ = false;
};

}  // namespace flamekit
