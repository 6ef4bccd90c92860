#include "record/linux/tracefs.h"

#include <fmt/format.h>
#include <linux/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "io/named_file.h"
#include "sampling/machine.h"

namespace flamekit {
namespace {

// It is attached nowhere, so no other process sees it, and it goes when it is closed. Before Linux
// 6.0, any new mount of tracefs would reset the permissions of the others.
File view_of_tracefs() {
  const std::string release = sampling::Machine::this_one().kernel_release;
  if (parse_integer<int>(release.substr(0, release.find('.'))) < 6) return {};
  const File setup(static_cast<int>(syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC)), "tracefs");
  if (syscall(SYS_fsconfig, setup.descriptor(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0) != 0)
    return {};
  const long view = syscall(SYS_fsmount, setup.descriptor(), FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
  return {static_cast<int>(view), "tracefs"};
}

}  // namespace

std::string read_tracefs(const std::string& path) {
  for (const std::string_view top : {kTracefs, std::string_view("/sys/kernel/debug/tracing/")}) {
    if (std::string text = read_named_file(fmt::format("{}{}", top, path)); !text.empty())
      return text;
  }
  const File view = view_of_tracefs();
  return read_named_file(fmt::format("/proc/self/fd/{}/{}", view.descriptor(), path));
}

}  // namespace flamekit
