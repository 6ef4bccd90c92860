// A fresh hidden folder, which goes away with all that it holds, also at a fatal signal.
#pragma once

#include <filesystem>
#include <optional>

#include "io/fatal_signals.h"
#include "io/file.h"

namespace flamekit {

class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  void remove() const;

  std::filesystem::path path_;
  std::optional<OnFatalSignal> on_signal_;
};

// A new file to write to, which only this user may read.
File create_private(const std::string& path);

}  // namespace flamekit
