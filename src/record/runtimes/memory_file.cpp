#include "record/runtimes/memory_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace flamekit::runtimes {

MemoryFile::MemoryFile(pid_t pid) {
  const std::string path = fmt::format("/proc/{}/mem", pid);
  file_ = File(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
}

std::string_view MemoryFile::rest_of_page(uint64_t address) {
  page_.resize(kPageBytes - address % kPageBytes);
  const ssize_t count =
      pread(file_.descriptor(), page_.data(), page_.size(), static_cast<off_t>(address));
  return count > 0 ? std::string_view(page_.data(), static_cast<size_t>(count)) : "";
}

}  // namespace flamekit::runtimes
