#include "io/folder_sink.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/error.h"
#include "io/file.h"
#include "io/scratch_folder.h"
#include "io/system.h"

namespace flamekit {
namespace {

namespace fs = std::filesystem;

// Without links or a final slash, so that it has a parent and a name.
fs::path resolve_folder(const std::string& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) {
    errno = error.value();
    throw_system_error(path, "create");
  }
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

// Fills a folder beside the target, then renames it.
class FolderSink final : public Sink {
 public:
  FolderSink(const std::string& path, FolderTest may_replace)
      : name_(path), target_(resolve_folder(path)), may_replace_(may_replace) {
    check_target();
    if (access(target_.parent_path().c_str(), W_OK) != 0) throw_system_error(name_, "create");
  }

  void begin_file(std::string_view name) override {
    close_file();
    const auto postponed = postpone_fatal_signals();
    const int descriptor =
        open((draft() / name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) throw_system_error(name_, "create");
    file_ = File(descriptor, name_);
  }

  void write(std::string_view bytes) override { file_.write(bytes); }

  void finish() override {
    close_file();
    const auto postponed = postpone_fatal_signals();  // the earlier folder may be set aside
    // Again, since reading may have taken long.
    if (check_target()) {
      replace_target();
    } else if (std::rename(draft().c_str(), target_.c_str()) != 0) {
      throw_system_error(name_, "create");
    }
    scratch_.reset();
  }

 private:
  // True if there is a folder to replace.
  bool check_target() const {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(target_, error);
    if (!fs::exists(status)) return false;
    if (!fs::is_directory(status)) refuse("the output is a folder, and this is a file");
    if (fs::equivalent(target_, ".", error)) refuse("the output would replace the current folder");
    if (!fs::is_empty(target_, error) && !may_replace_(target_)) {
      refuse("this folder holds files that flamekit did not write");
    }
    if (access(target_.c_str(), W_OK) != 0) throw_system_error(name_, "write");
    return true;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error(name_ + ": " + cause + "; pass -o with another name");
  }

  // Made late, so that a run that is killed while it reads leaves nothing behind.
  fs::path draft() {
    const bool is_new = !scratch_;
    if (is_new) scratch_.emplace(target_.parent_path());
    fs::path path = scratch_->path() / "new";
    if (is_new && mkdir(path.c_str(), 0777) != 0) throw_system_error(name_, "create");
    return path;
  }

  void close_file() {
    if (file_.descriptor() >= 0) file_.close();
  }

  // The earlier folder ends up in the scratch folder, and goes with it.
  void replace_target() {
    const fs::path fresh = draft();
    struct stat earlier{};
    if (stat(target_.c_str(), &earlier) == 0) chmod(fresh.c_str(), earlier.st_mode & 07777);
    if (exchange_paths(fresh, target_)) return;

    const fs::path aside = scratch_->path() / "old";
    if (std::rename(target_.c_str(), aside.c_str()) != 0) throw_system_error(name_, "replace");
    if (std::rename(fresh.c_str(), target_.c_str()) == 0) return;
    const int cause = errno;
    std::rename(aside.c_str(), target_.c_str());
    errno = cause;
    throw_system_error(name_, "replace");
  }

  std::string name_;
  fs::path target_;
  FolderTest may_replace_;
  std::optional<ScratchFolder> scratch_;
  File file_;
};

}  // namespace

std::unique_ptr<Sink> open_folder_sink(const std::string& path, FolderTest may_replace) {
  return std::make_unique<FolderSink>(path, may_replace);
}

}  // namespace flamekit
