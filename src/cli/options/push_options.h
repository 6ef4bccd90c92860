// The options that send a profile to an OpenTelemetry server.
#pragma once

#include "cli/pushing/pusher.h"

namespace flamekit::cli {

class PushOptions {
 public:
  explicit PushOptions(CommandLine& command_line);

  // For a command that has `--every`.
  void declare_spool(CommandLine& command_line);

  // Nothing without `--push`. `inputs` date a profile that has no date. Throws UsageError.
  std::optional<Pushing> settle(const Arguments& inputs, const ViewOptions& view,
                                Console& console) const;

 private:
  const CommandLine& command_line_;
  std::optional<std::string> address_;
  SpoolOptions spool_;
};

}  // namespace flamekit::cli
