// The options that every command shares, whether it reads its profile or records it.
#pragma once

#include "analysis/view.h"
#include "console/command_line.h"
#include "console/console.h"
#include "pipeline/load.h"

namespace flamekit::cli {

class ProfileOptions {
 public:
  ProfileOptions(CommandLine& command_line, Console& console,
                 const std::string& help_on_strict = "Fail rather than skip any input");

  const ViewOptions& view() const { return view_; }
  const Filters& filters() const { return load_.filters; }
  LoadOptions for_loading(Needs needs) const;

 private:
  void declare_viewing(CommandLine& command_line);
  void declare_naming(CommandLine& command_line);

  LoadOptions load_;
  ViewOptions view_;
};

}  // namespace flamekit::cli
