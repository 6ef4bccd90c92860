// The options of the commands that read their profile.
#pragma once

#include "cli/options/profile_options.h"

namespace flamekit::cli {

class InputOptions {
 public:
  InputOptions(CommandLine& command_line, Console& console);

  const Arguments& paths() const { return paths_; }
  const ViewOptions& view() const { return profile_.view(); }
  const Filters& filters() const { return profile_.filters(); }

  LoadedProfile load(Needs needs, bool keeps_binaries = false) const;
  LoadedProfile load(const Arguments& paths, const LoadOptions& options) const;
  LoadOptions for_loading(Needs needs) const;

 private:
  Console& console_;
  ProfileOptions profile_;
  Arguments paths_;
  const InputFormat* format_ = nullptr;
  std::string unit_;
};

}  // namespace flamekit::cli
