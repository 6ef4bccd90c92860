#include "io/named_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

namespace flamekit {

std::optional<File> open_named_file(const std::string& path) {
  // Merely opening a device can set it off.
  struct stat status{};
  if (path.find('\0') != std::string::npos) return std::nullopt;
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  File file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY), path);
  if (file.descriptor() < 0 || !file.size()) return std::nullopt;
  return file;
}

std::string read_named_file(const std::string& path) {
  const std::optional<File> file = open_named_file(path);
  return file ? read_named_file(*file) : "";
}

// The files of /proc claim to be empty or, like kcore, vast; and some, like pagemap, all but never
// end.
std::string read_named_file(const File& file) {
  constexpr uint64_t kMostBytes = uint64_t{4} << 30;
  constexpr uint64_t kMostUnclaimedBytes = uint64_t{64} << 20;
  const uint64_t claimed = file.size().value_or(0);
  if (claimed > kMostBytes) return "";
  std::string content;
  content.reserve(claimed);
  std::array<char, size_t{64} * 1024> block{};
  while (true) {
    const ssize_t count =
        pread(file.descriptor(), block.data(), block.size(), static_cast<off_t>(content.size()));
    if (count <= 0 || content.size() > claimed + kMostUnclaimedBytes) return content;
    content.append(block.data(), static_cast<size_t>(count));
  }
}

}  // namespace flamekit
