#include "io/file_status.h"

#include <sys/stat.h>
#include <sys/types.h>
#if __has_include(<sys/sysmacros.h>)
#include <sys/sysmacros.h>
#endif

#include <algorithm>

#include "io/named_file.h"
#include "io/system.h"

namespace flamekit {
namespace {

// A file may carry any date, and 64 bits hold only those within three centuries.
Date date_of(timespec time) {
  constexpr int64_t kMostSeconds = 9'000'000'000;
  return std::clamp<int64_t>(time.tv_sec, -kMostSeconds, kMostSeconds) * 1'000'000'000 +
         time.tv_nsec;
}

std::optional<FileStatus> status_from(const struct stat& status) {
  if (!S_ISREG(status.st_mode)) return std::nullopt;
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
  const timespec touched = status.st_ctimespec;
#else
  const timespec modified = status.st_mtim;
  const timespec touched = status.st_ctim;
#endif
  return FileStatus{.number = {static_cast<uint32_t>(major(status.st_dev)),
                               static_cast<uint32_t>(minor(status.st_dev)), status.st_ino},
                    .size = static_cast<uint64_t>(status.st_size),
                    .links = status.st_nlink,
                    .modified = date_of(modified),
                    .touched = date_of(touched)};
}

}  // namespace

std::optional<FileStatus> status_of(const File& file) {
  struct stat status{};
  return fstat(file.descriptor(), &status) == 0 ? status_from(status) : std::nullopt;
}

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status_from(status) : std::nullopt;
}

std::optional<InputStatus> status_of_input(const std::string& name) {
  const std::optional<File> file =
      open_named_file(name == kStandardInputName ? "/dev/stdin" : name);
  const std::optional<FileStatus> status = file ? status_of(*file) : std::nullopt;
  if (!status) return std::nullopt;
  return InputStatus{birth_of(file->descriptor()), status->modified};
}

std::optional<Date> date_of_oldest(const std::vector<std::string>& inputs) {
  std::optional<Date> oldest;
  for (const std::string& input : inputs) {
    const std::optional<InputStatus> status = status_of_input(input);
    if (status && (!oldest || status->modified < *oldest)) oldest = status->modified;
  }
  return oldest;
}

}  // namespace flamekit
