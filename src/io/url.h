// Inputs from the web. The user's own curl fetches them, so its proxies, certificates and .curlrc
// apply. Only http and https are spoken, also after a redirect.
#pragma once

#include <string>
#include <string_view>

#include "io/input.h"

namespace flamekit {

// Whether it starts with a scheme and `://`, of any kind.
bool is_url(std::string_view path);

// The Input's name leaves out any user name and password. Go's index page, `/debug/pprof/`, stands
// for its CPU profile.
Input open_url(std::string_view url, const ProgressCallback& progress = {},
               const Limits& limits = {});

}  // namespace flamekit
