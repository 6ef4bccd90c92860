// `make_home_finder`, of `record/process_maps.h`.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <map>
#include <memory>

#include "base/text.h"
#include "io/named_file.h"
#include "record/linux/threads.h"
#include "record/process_maps.h"

namespace flamekit {
namespace {

// Zero if there is no such file.
uint64_t inode_of(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

class HomeFinder {
 public:
  sampling::ProcessHome find(pid_t pid);

 private:
  std::map<std::pair<uint64_t, uint64_t>, File> roots_;  // by mount namespace and inode
  std::map<pid_t, sampling::ProcessHome> contained_;
  std::string last_root_;
};

sampling::ProcessHome HomeFinder::find(pid_t pid) {
  const std::string folder = fmt::format("/proc/{}", pid);
  const std::pair identity(inode_of(folder + "/ns/mnt"), inode_of(folder + "/root"));
  if (identity.first == 0 || identity.second == 0) {
    // It has ended. Its home is most likely that of the last one; build ids catch a wrong guess.
    const auto known = contained_.find(pid);
    return known != contained_.end() ? known->second : sampling::ProcessHome{last_root_, pid};
  }

  sampling::ProcessHome home{"", pid};
  if (identity != std::pair(inode_of("/proc/self/ns/mnt"), inode_of("/"))) {
    File& root = roots_[identity];
    if (root.descriptor() < 0)
      root = File(open((folder + "/root").c_str(), O_PATH | O_CLOEXEC), folder);
    home.root = fmt::format("/proc/self/fd/{}", root.descriptor());
    const std::string status = read_named_file(folder + "/status");
    std::string_view pids = status_field(status, "NSpid");  // from the outermost namespace in
    home.pid = parse_integer<pid_t>(take_last_word(pids)).value_or(pid);
    contained_[pid] = home;
  }
  last_root_ = home.root;
  return home;
}

}  // namespace

std::function<sampling::ProcessHome(int32_t pid)> make_home_finder() {
  return std::bind_front(&HomeFinder::find, std::make_shared<HomeFinder>());
}

}  // namespace flamekit
