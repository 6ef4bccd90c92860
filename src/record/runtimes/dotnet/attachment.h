// Has a .NET process that was not prepared write its names for as long as it is recorded.
#pragma once

#include "record/runtimes/dotnet/diagnostics_port.h"
#include "record/runtimes/runtime.h"

namespace flamekit::runtimes::dotnet {

class Attachment {
 public:
  Attachment(const RuntimeContext& context, pid_t pid, Invocation invocation);

  // Takes the next step, if the runtime is ready for it within that time.
  void proceed(std::chrono::milliseconds time);

  void finish();

 private:
  enum class Stage : uint8_t { starting, asked, writing, refused };

  void take_files();
  void advise_restart() const;

  RuntimeContext context_;
  pid_t pid_;
  Invocation invocation_;
  sampling::ProcessHome home_;
  DiagnosticsPort port_;
  Stage stage_ = Stage::starting;
  Exchange request_;
};

}  // namespace flamekit::runtimes::dotnet
