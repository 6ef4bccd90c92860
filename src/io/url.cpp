#include "io/url.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "io/curl_config.h"
#include "io/http_answer.h"
#include "io/named_file.h"
#include "io/process.h"
#include "io/scratch_folder.h"

namespace flamekit {
namespace {

constexpr std::string_view kAfterScheme = "://";

// curl is not asked to fail at an HTTP error, as it would then drop what the server says. Nor may
// it try again, which would send the start of the profile twice.
class CurlSource final : public Source {
 public:
  CurlSource(const std::string& curl, const std::string& url, std::string name,
             ProgressCallback progress)
      : folder_(temporary_folder()),
        headers_(folder_.path() / "headers"),
        messages_(folder_.path() / "messages"),
        process_({curl, "--silent", "--show-error", "--stderr", messages_, "--dump-header",
                  headers_, "--no-fail", "--retry", "0", "--globoff", "--location", "--proto",
                  "=http,https", "--proto-redir", "=http,https", "--config", "-"},
                 curl_option("url", url)),
        name_(std::move(name)),
        progress_(std::move(progress)) {}

  size_t read(std::span<char> buffer) override {
    if (has_ended_) return 0;
    const size_t count = process_.read(buffer);
    if (done_ == 0) check_answer({buffer.data(), count});
    done_ += count;
    if (progress_) progress_(name_, done_, std::nullopt);
    if (count == 0) finish();
    return count;
  }

  std::optional<StreamFault> fault() const override { return fault_; }

 private:
  // curl has written the headers by the time that the body starts or it ends.
  void check_answer(std::string_view start) {
    constexpr size_t kMostBytes = 16384;
    answer_ = last_answer_in(read_named_file(headers_));
    if (!answer_ || (answer_->is_success() && !start.empty())) return;
    std::string body(start);
    std::array<char, 4096> chunk{};
    size_t count = start.size();
    while (count > 0 && body.size() < kMostBytes) {
      count = process_.read(chunk);
      body.append(chunk.data(), count);
    }
    std::string cause = "the server answered " + answer_->status_line;
    if (const std::string words = words_of_page(body); !words.empty()) {
      cause += fmt::format(": \"{}\"", words);
    }
    if (count == 0 && process_.wait() != 0) {
      cause += fmt::format(" ({})", curl_failure());
    } else if (answer_->is_success()) {
      cause += " and sent nothing";
    }
    throw Error(fmt::format("{}: cannot fetch: {}; {}", name_, cause, answer_->cure()));
  }

  std::string curl_failure() {
    const std::string messages = read_named_file(messages_);
    const std::string_view line = curl_failure_in(messages);
    return line.empty() ? fmt::format("curl ended with status {}", process_.wait())
                        : std::string(line);
  }

  void finish() {
    has_ended_ = true;
    if (process_.wait() == 0) {
      if (answer_ && answer_->is_partial()) {
        fault_ = {"the server sent only a part, with " + answer_->status_line, done_};
      }
    } else if (done_ == 0) {
      throw Error(fmt::format("{}: cannot fetch: {}; check the address and the server", name_,
                              curl_failure()));
    } else {
      fault_ = {fmt::format("the download broke off ({})", curl_failure()), done_};
    }
  }

  ScratchFolder folder_;
  std::string headers_;
  std::string messages_;
  Process process_;
  std::string name_;
  ProgressCallback progress_;
  std::optional<HttpAnswer> answer_;
  uint64_t done_ = 0;
  bool has_ended_ = false;
  std::optional<StreamFault> fault_;
};

std::string past_index_page(std::string_view url) {
  std::string_view page = url.substr(0, url.find_first_of("?#"));
  const std::string_view query = url.substr(page.size());
  take_suffix(page, "/");
  return page.ends_with("/debug/pprof") ? fmt::format("{}/profile{}", page, query)
                                        : std::string(url);
}

}  // namespace

bool is_url(std::string_view path) {
  const size_t end = path.find(kAfterScheme);
  return end != kNotFound && consists_of(path.substr(0, end), is_word);
}

UrlParts::UrlParts(std::string_view url) {
  const auto take = [&url](size_t size) {
    const std::string_view part = url.substr(0, size);
    url.remove_prefix(part.size());
    return part;
  };
  scheme = take(url.find(kAfterScheme) + kAfterScheme.size());
  credentials = take(url.substr(0, url.find_first_of("/?#")).rfind('@') + 1);
  host = take(url.find_first_of("/?#"));
  path = take(url.find_first_of("?#"));
  query = url;
}

bool UrlParts::is_http() const {
  return to_lower(scheme) == "http://" || to_lower(scheme) == "https://";
}

void blank_secrets_of_url(char* argument) {
  std::string_view url = argument;
  if (url.starts_with("--")) take_until(url, '=');
  if (!is_url(url)) return;
  const UrlParts parts(url);
  std::string_view credentials = parts.credentials;
  std::string_view query = parts.query;
  take_suffix(credentials, "@");
  take_prefix(query, "?");
  for (const std::string_view secret : {credentials, query}) {
    std::fill_n(argument + (secret.data() - argument), secret.size(), 'x');
  }
}

Input open_url(std::string_view url, const ProgressCallback& progress, const Limits& limits) {
  const std::string address = past_index_page(url);
  const UrlParts parts(address);
  const std::string name = parts.without_secrets().append(parts.query);
  if (!parts.is_http()) {
    throw Error(name + ": only http and https addresses are fetched; save the profile as a file");
  }
  const std::optional<std::string> curl = find_program("curl");
  if (!curl)
    throw Error(name + ": cannot fetch without curl; install it, or save the profile first");
  return {std::make_unique<CurlSource>(*curl, address, name, progress), name, limits};
}

}  // namespace flamekit
