// A fresh hidden folder, which goes away with all that it holds, also at a fatal signal.
#pragma once

#include <filesystem>
#include <optional>

#include "io/fatal_signals.h"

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

}  // namespace flamekit
