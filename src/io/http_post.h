// One POST, by the user's own curl. It goes to the address that it is given and to no other: no
// redirect is followed, and .curlrc is not read. Only the proxy variables apply.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/http_answer.h"

namespace flamekit {

struct HttpTarget {
  std::string curl;  // its path
  std::string url;
  std::string user_agent;
  std::vector<std::pair<std::string, std::string>> headers;

  // Paths of PEM files, or empty.
  std::string trusted_certificates;
  std::string client_certificate;
  std::string client_key;
};

struct HttpReply {
  enum class Fault : uint8_t {
    none,
    abandoned,  // by the caller
    too_long,
    network,  // no connection, or a broken one
    setup,    // such as a certificate, which waiting will not mend
  };

  std::optional<HttpAnswer> answer;  // it may have come before a fault
  std::string body;
  Fault fault = Fault::none;
  std::string failure;  // in curl's words
};

// Asks `keeps_waiting` many times a second.
HttpReply post_file(const HttpTarget& target, const std::string& path, size_t most_reply_bytes,
                    const std::function<bool()>& keeps_waiting);

}  // namespace flamekit
