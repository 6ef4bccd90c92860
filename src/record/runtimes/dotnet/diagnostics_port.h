// The socket on which a .NET process takes commands, one to a connection. The protocol is in
// `documentation/design-docs/ipc-protocol.md` of dotnet/diagnostics.
#pragma once

#include <sys/types.h>

#include <chrono>

#include "io/file.h"
#include "record/runtimes/dotnet/settings.h"
#include "record/runtimes/invocation.h"
#include "sampling/machine.h"

namespace flamekit::runtimes::dotnet {

// A command that has been sent, or that could not be.
class Exchange {
 public:
  Exchange() = default;
  explicit Exchange(File connection) : connection_(std::move(connection)) {}

  // Whether it succeeded, or nothing if no answer has come in that time.
  std::optional<bool> wait(std::chrono::milliseconds time) const;

 private:
  File connection_;
};

class DiagnosticsPort {
 public:
  // While the process runs.
  DiagnosticsPort(pid_t pid, const sampling::ProcessHome& home, const Invocation& invocation);

  // These came with .NET 8. The files get all the methods that there are already.
  Exchange start_writing(Files files) const;
  Exchange stop_writing() const;

  // The runtime leaves its socket and its debugger's pipes behind if a signal ends it.
  void remove_files() const;

 private:
  Exchange send_command(uint8_t command, std::string_view payload) const;
  std::string path_of(std::string_view prefix, std::string_view suffix) const;

  std::string folder_;
  std::string identity_;
};

}  // namespace flamekit::runtimes::dotnet
