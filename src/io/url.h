// Inputs from the web. The user's own curl fetches them, so its proxies, certificates and .curlrc
// apply. Only http and https are spoken, also after a redirect.
#pragma once

#include <string>
#include <string_view>

#include "io/input.h"

namespace flamekit {

// Whether it starts with a scheme and `://`, of any kind.
bool is_url(std::string_view path);

// Together they are the whole address.
struct UrlParts {
  // `url` must have a `://`.
  explicit UrlParts(std::string_view url);

  bool is_http() const;  // or https
  std::string without_secrets() const { return std::string(scheme).append(host).append(path); }

  std::string_view scheme;       // with its `://`
  std::string_view credentials;  // with their `@`
  std::string_view host;         // with any port
  std::string_view path;
  std::string_view query;  // from its `?`, with any fragment
};

// Overwrites the credentials and the query of an address in one of this process's own arguments,
// which every user of the machine can list.
void blank_secrets_of_url(char* argument);

// The Input's name leaves out any user name and password. Go's index page, `/debug/pprof/`, stands
// for its CPU profile.
Input open_url(std::string_view url, const ProgressCallback& progress = {},
               const Limits& limits = {});

}  // namespace flamekit
