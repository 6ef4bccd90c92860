#include "io/http_answer.h"

#include <fmt/format.h>

#include <ctime>

#include "base/text.h"
#include "base/unicode.h"
#include "io/transcode.h"

namespace flamekit {
namespace {

std::string without_markup(std::string_view html) {
  // The head has styles and scripts.
  if (const size_t body = to_lower(html).find("<body"); body != kNotFound) html.remove_prefix(body);
  std::string text;
  while (!html.empty()) {
    text.append(take_until(html, '<')).push_back(' ');
    take_until(html, '>');
  }
  return text;
}

// HTTP has one way to write a date, and two old ones that must still be read.
std::optional<time_t> parse_http_date(std::string_view text) {
  const std::string date(text);
  for (const char* const form :
       {"%a, %d %b %Y %H:%M:%S GMT", "%A, %d-%b-%y %H:%M:%S GMT", "%a %b %d %H:%M:%S %Y"}) {
    std::tm parts{};
    const char* const end = strptime(date.c_str(), form, &parts);
    if (end != nullptr && *end == '\0') return timegm(&parts);
  }
  return std::nullopt;
}

}  // namespace

std::string_view HttpAnswer::cure() const {
  if (code == 401 || code == 403 || code == 407) {
    return "give credentials in the address, or in .curlrc";
  }
  if (code == 408 || code == 429 || code >= 500) return "check the server, and try again";
  return "check the address and the server";
}

std::string_view HttpAnswer::header(std::string_view name) const {
  for (const auto& [key, value] : headers) {
    if (key == name) return value;
  }
  return {};
}

// A date is held against the server's own clock, which need not agree with ours.
std::optional<std::chrono::seconds> HttpAnswer::retry_after() const {
  const std::string_view value = header("retry-after");
  if (const auto seconds = parse_integer<uint32_t>(value)) return std::chrono::seconds(*seconds);
  const std::optional<time_t> date = parse_http_date(value);
  if (!date) return std::nullopt;
  const time_t now = parse_http_date(header("date")).value_or(std::time(nullptr));
  return std::chrono::seconds(std::clamp<int64_t>(*date - now, 0, UINT32_MAX));
}

std::optional<HttpAnswer> last_answer_in(std::string_view headers) {
  std::optional<HttpAnswer> answer;
  while (!headers.empty()) {
    std::string_view line = take_line(headers);
    if (!line.starts_with("HTTP/")) {
      const std::string_view name = take_until(line, ':');
      if (answer && !name.empty()) answer->headers.emplace_back(to_lower(name), trim(line));
      continue;
    }
    take_word(line);
    const std::string_view status = trim(line);
    if (const std::optional<int> code = parse_integer<int>(take_word(line))) {
      answer = {*code, fmt::format("HTTP {}", status)};
    }
  }
  return answer;
}

std::string words_of_page(std::string_view body) {
  constexpr int kMostCharacters = 300;
  if (!looks_like_text(body)) return "";
  const std::string lines = replace_all(body, "\n", " ");
  const std::string text = trim_left(lines).starts_with('<') ? without_markup(lines) : lines;
  std::vector<std::string_view> words;
  for (std::string_view rest = trim(text); !rest.empty();) words.push_back(take_word(rest));

  const std::string line = join(words, " ");
  std::string_view rest = line;
  for (int i = 0; i < kMostCharacters && !rest.empty(); ++i) take_character(rest);
  return line.substr(0, line.size() - rest.size()) + (rest.empty() ? "" : "…");
}

}  // namespace flamekit
