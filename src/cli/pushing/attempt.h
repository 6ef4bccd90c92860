// One request to export a profile, and what its answer means under OTLP's rules.
#pragma once

#include "cli/pushing/server.h"

namespace flamekit::cli {

struct Attempt {
  enum class Outcome : uint8_t {
    taken,          // perhaps only in part, which must not be sent again either
    refused,        // it must not be sent again
    unavailable,    // it may be sent again later
    misconfigured,  // the server never saw it, and will not until the user acts
  };

  std::string message() const { return cause + "; " + cure; }

  Outcome outcome = Outcome::taken;
  std::string cause;  // or the server's warning about what it took; without secrets
  std::string cure;
  std::optional<std::chrono::seconds> retry_after;
  bool is_partly_rejected = false;
};

// `path` holds the request's body. The attempt is given up once `keeps_waiting` says no.
Attempt try_export(const Server& server, const std::string& path,
                   const std::function<bool()>& keeps_waiting);

}  // namespace flamekit::cli
