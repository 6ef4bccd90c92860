#include "io/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "io/fatal_signals.h"
#include "io/system.h"

namespace flamekit {
namespace {

std::string_view cure_for(int error) {
  switch (error) {
    case ENOENT:
    case ENOTDIR: return "; check the path";
    case EACCES:
    case EPERM: return "; check its owner and permissions";
    case EISDIR: return "; name a file";
    case ENOSPC:
    case EDQUOT:
    case EFBIG: return "; free some space, or write elsewhere";
    case EROFS: return "; write elsewhere";
    default: return "";
  }
}

// A copy, so that closing the File leaves the process's own stream open.
File duplicate(int descriptor, const std::string& name) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  if (copy < 0) throw_system_error(name, "open");
  return {copy, name};
}

// Whoever made a pipe may have left it non-blocking, as Node does. False for a real failure.
bool may_retry(int descriptor, short readiness) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd wanted{descriptor, readiness, 0};
  return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

}  // namespace

void throw_system_error(std::string_view name, std::string_view action) {
  const int error = errno;
  if (error == EPIPE) throw ClosedPipe();
  throw Error(fmt::format("{}: cannot {}: {}{}", name, action,
                          std::generic_category().message(error), cure_for(error)));
}

std::string temporary_folder() {
  const char* const chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open_for_reading(const std::string& path) {
  File file = path == kStandardStream ? duplicate(STDIN_FILENO, std::string(kStandardInputName))
                                      : File(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  if (file.descriptor() < 0) throw_system_error(path, "open");
  enlarge_if_pipe(file.descriptor());
  return file;
}

File File::standard_output() {
  File file = duplicate(STDOUT_FILENO, "standard output");
  enlarge_if_pipe(file.descriptor());
  return file;
}

File File::temporary(std::string name, const std::string& folder) {
  std::string path = folder + "/.flamekit-XXXXXX";
  const auto postponed = postpone_fatal_signals();
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) throw_system_error(path, "create");
  unlink(path.c_str());
  return {descriptor, std::move(name)};
}

std::string File::read_at(uint64_t offset, uint64_t size) const {
  const uint64_t end = this->size().value_or(0);
  std::string bytes(std::min(size, end - std::min(offset, end)), '\0');
  bytes.resize(read_at(offset, bytes));
  return bytes;
}

size_t File::read_at(uint64_t offset, std::span<char> buffer) const {
  size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t count = pread(descriptor_, buffer.data() + filled, buffer.size() - filled,
                                static_cast<off_t>(offset + filled));
    if (count < 0 && errno != EINTR) throw_system_error(name_, "read");
    if (count == 0) break;
    if (count > 0) filled += static_cast<size_t>(count);
  }
  return filled;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it moves the position
void File::rewind() { lseek(descriptor_, 0, SEEK_SET); }

std::optional<uint64_t> File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return static_cast<uint64_t>(status.st_size);
}

size_t File::read(std::span<char> buffer) {
  while (true) {
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<size_t>(count);
    if (!may_retry(descriptor_, POLLIN)) throw_system_error(name_, "read");
  }
}

std::string File::read_to_end() {
  std::string all;
  std::array<char, 16384> chunk{};
  while (const size_t count = read(chunk)) all.append(chunk.data(), count);
  return all;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (!may_retry(descriptor_, POLLOUT)) {
      throw_system_error(name_, "write");
    }
  }
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) {
    throw_system_error(name_, "write");
  }
}

}  // namespace flamekit
