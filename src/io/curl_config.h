// Options for curl that it reads from its standard input, with `--config -`. Unlike its arguments,
// they show in no list of processes.
#pragma once

#include <string>
#include <string_view>

namespace flamekit {

// One line. The value stays text, whatever it holds.
std::string curl_option(std::string_view name, std::string_view value);

// The line in which curl says why it failed. Empty if there is none.
std::string_view curl_failure_in(std::string_view messages);

}  // namespace flamekit
