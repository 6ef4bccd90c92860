#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "io/fatal_signals.h"
#include "io/file.h"
#include "io/sink.h"
#include "io/system.h"

namespace flamekit {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;  // less the umask

class DirectSink final : public Sink {
 public:
  explicit DirectSink(File file) : file_(std::move(file)) {}

  void write(std::string_view bytes) override { file_.write(bytes); }
  void finish() override { file_.close(); }

 private:
  File file_;
};

std::unique_ptr<Sink> direct_sink(File file) {
  const bool is_terminal = isatty(file.descriptor()) != 0;
  auto sink = std::make_unique<DirectSink>(std::move(file));
  return is_terminal ? terminal_sink(std::move(sink)) : std::move(sink);
}

// Replacing a link's target, not the link, is what a shell's `>` appears to do.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMostLinks && fs::is_symlink(path, error); ++i) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

// Writes beside the target, then renames over it.
class AtomicSink final : public Sink {
 public:
  AtomicSink(const std::string& path, std::optional<mode_t> earlier_mode)
      : target_(follow_links(path)),
        folder_(target_.has_parent_path() ? target_.parent_path() : ".") {
    int descriptor = open_nameless_file(folder_, kNewFileMode);
    if (descriptor < 0) {
      claim_temporary_name([&](const char* name) {
        return descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
      });
    }
    if (descriptor < 0) throw_system_error(path, "create");
    file_ = File(descriptor, path);
    if (earlier_mode) fchmod(descriptor, *earlier_mode & 0777);
  }

  ~AtomicSink() override {
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  void write(std::string_view bytes) override { file_.write(bytes); }

  void finish() override {
    if (temporary_.empty()) {
      claim_temporary_name([&](const char* name) { return name_file(file_.descriptor(), name); });
      if (temporary_.empty()) throw_system_error(file_.name(), "create");
    }
    file_.close();
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0) {
      throw_system_error(file_.name(), "replace");
    }
    temporary_.clear();
  }

 private:
  template <class Create>
  void claim_temporary_name(Create create) {
    const auto postponed = postpone_fatal_signals();
    for (int attempt = 0;; ++attempt) {
      const fs::path name = folder_ / fmt::format(".flamekit-{}-{}.tmp", getpid(), attempt);
      if (create(name.c_str()) >= 0) {
        temporary_ = name;
        on_signal_.emplace([name] { unlink(name.c_str()); });
      }
      if (!temporary_.empty() || errno != EEXIST) return;
    }
  }

  fs::path target_;
  fs::path folder_;
  fs::path temporary_;
  std::optional<OnFatalSignal> on_signal_;
  File file_;
};

}  // namespace

std::unique_ptr<Sink> open_file_sink(const std::string& path) {
  if (path == kStandardStream || path == "/dev/stdout") {
    return direct_sink(File::standard_output());
  }
  struct stat earlier{};
  if (stat(path.c_str(), &earlier) != 0) return std::make_unique<AtomicSink>(path, std::nullopt);
  if (S_ISREG(earlier.st_mode)) {
    // A rename would succeed on a read-only file, against its owner's wish.
    if (access(path.c_str(), W_OK) != 0) throw_system_error(path, "write");
    return std::make_unique<AtomicSink>(path, earlier.st_mode);
  }
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) throw_system_error(path, "write");
  return direct_sink(File(descriptor, path));
}

}  // namespace flamekit
