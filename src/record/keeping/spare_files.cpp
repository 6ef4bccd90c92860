#include "record/keeping/spare_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <exception>
#include <filesystem>
#include <vector>

#include "io/file.h"

namespace flamekit {
namespace {

struct SparePlace {
  std::filesystem::path folder;
  mode_t mode;
};

std::vector<SparePlace> places_for(const std::filesystem::path& stem, SpareFile kind) {
  constexpr mode_t kUsual = 0666;  // less the umask
  constexpr mode_t kPrivate = 0600;
  std::vector<SparePlace> places{{stem.parent_path(), kUsual}};
  if (stem.has_parent_path()) places.push_back({"", kUsual});
  places.push_back({temporary_folder(), kPrivate});
  // Memory may be all that a full disk leaves. It is no place for a file that grows, as the program
  // may need it.
  if (kind == SpareFile::whole) places.push_back({"/dev/shm", kPrivate});
  return places;
}

std::string claim_name(const SparePlace& place, const std::string& name) {
  for (int number = 1;; ++number) {
    std::string path = place.folder / fmt::format("{}{}.flame", name,
                                                  number > 1 ? fmt::format("-{}", number) : "");
    const File file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, place.mode), path);
    if (file.descriptor() >= 0) return path;
    if (errno != EEXIST) throw_system_error(path, "create");
  }
}

}  // namespace

std::string write_spare_file(const std::string& stem, SpareFile kind,
                             const std::function<void(const std::string& path)>& write) {
  constexpr size_t kLongestName = 200;  // leaves room for the rest, where 255 bytes are allowed
  const std::string name = std::filesystem::path(stem).filename().string().substr(0, kLongestName) +
                           (kind == SpareFile::whole ? ".whole" : ".unfinished");
  std::exception_ptr first_failure;
  for (const SparePlace& place : places_for(stem, kind)) {
    std::string path;
    try {
      path = claim_name(place, name);
      write(path);
      return path;
    } catch (const std::exception&) {
      if (!path.empty()) unlink(path.c_str());
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  std::rethrow_exception(first_failure);
}

}  // namespace flamekit
