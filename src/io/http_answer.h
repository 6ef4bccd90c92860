// What an HTTP server said, and how to put that in a message.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flamekit {

struct HttpAnswer {
  bool is_success() const { return code / 100 == 2; }
  bool is_partial() const { return code == 206; }
  std::string_view cure() const;  // for a download

  // Empty if there is none. `name` is in lower case.
  std::string_view header(std::string_view name) const;

  // How long the server asks us to wait, in seconds or until a date.
  std::optional<std::chrono::seconds> retry_after() const;

  int code = 0;
  std::string status_line;  // `HTTP 500 Internal Server Error`
  std::vector<std::pair<std::string, std::string>> headers;
};

// `headers` may start with those of a proxy and of redirects.
std::optional<HttpAnswer> last_answer_in(std::string_view headers);

// The start of an error page's text, on one line and without markup. Empty if it is no text.
std::string words_of_page(std::string_view body);

}  // namespace flamekit
