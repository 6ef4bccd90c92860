// A process's memory through /proc, for a few reads while it runs on.
#pragma once

#include <sys/types.h>

#include "io/file.h"
#include "record/process_memory.h"

namespace flamekit::runtimes {

// It stays with the program that ran when it was made. Nothing is cached.
class MemoryFile final : public ProcessMemory {
 public:
  explicit MemoryFile(pid_t pid);

  // A build may run more compilers than we can have files open.
  void close() { file_ = {}; }

 private:
  std::string_view rest_of_page(uint64_t address) override;

  File file_;
  std::string page_;
};

}  // namespace flamekit::runtimes
