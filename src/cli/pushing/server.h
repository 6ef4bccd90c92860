// An OTLP/HTTP server, and how the user wants it spoken to.
#pragma once

#include <chrono>

#include "console/console.h"
#include "io/http_post.h"

namespace flamekit::cli {

// In place of an address: the one that the variables name.
inline constexpr std::string_view kServerOfVariables = "env";

struct Server {
  // Throws UsageError, or Error if there is no curl.
  static Server named(const std::string& address, Console& console);

  // For words that come from the server or from curl, which may repeat what they were given.
  std::string without_secrets(std::string_view text) const;

  HttpTarget target;
  std::string name;  // its address, fit for a message
  bool takes_json = false;
  bool takes_gzip = true;
  std::optional<std::chrono::milliseconds> timeout;  // for one profile
  std::vector<std::string> secrets;                  // the longest first
};

}  // namespace flamekit::cli
