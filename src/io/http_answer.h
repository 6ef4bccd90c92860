// What an HTTP server said, for a message about a download that failed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace flamekit {

struct HttpAnswer {
  bool is_success() const { return code / 100 == 2; }
  bool is_partial() const { return code == 206; }
  std::string_view cure() const;

  int code = 0;
  std::string status_line;  // `HTTP 500 Internal Server Error`
};

// `headers` may start with those of a proxy and of redirects.
std::optional<HttpAnswer> last_answer_in(std::string_view headers);

// The start of an error page's text, on one line and without markup. Empty if it is no text.
std::string words_of_page(std::string_view body);

}  // namespace flamekit
