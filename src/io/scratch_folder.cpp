#include "io/scratch_folder.h"

#include <fcntl.h>

#include <unistd.h>

#include <cstdlib>

#include "io/file.h"

namespace flamekit {

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::string name = parent / ".flamekit-XXXXXX";
  const auto postponed = postpone_fatal_signals();
  if (mkdtemp(name.data()) == nullptr) throw_system_error(parent.string(), "make a folder there");
  path_ = name;
  on_signal_.emplace([this] { remove(); });
}

ScratchFolder::~ScratchFolder() { remove(); }

void ScratchFolder::remove() const {
  const auto postponed = postpone_fatal_signals();
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

File create_private(const std::string& path) {
  File file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path);
  if (file.descriptor() < 0) throw_system_error(path, "create");
  return file;
}

}  // namespace flamekit
