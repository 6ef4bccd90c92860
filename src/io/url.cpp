#include "io/url.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "io/process.h"

namespace flamekit {
namespace {

constexpr std::string_view kAfterScheme = "://";

class CurlSource final : public Source {
 public:
  CurlSource(const std::string& curl, const std::string& url, std::string name,
             ProgressCallback progress)
      : process_({curl, "--silent", "--show-error", "--fail", "--globoff", "--location", "--proto",
                  "=http,https", "--proto-redir", "=http,https", "--url", url}),
        name_(std::move(name)),
        progress_(std::move(progress)) {}

  size_t read(std::span<char> buffer) override {
    if (has_ended_) return 0;
    const size_t count = process_.read(buffer);
    done_ += count;
    if (progress_) progress_(name_, done_, std::nullopt);
    if (count == 0) finish();
    return count;
  }

  std::optional<StreamFault> fault() const override { return fault_; }

 private:
  // curl has printed the cause.
  void finish() {
    has_ended_ = true;
    const int status = process_.wait();
    if (status == 0) return;
    if (done_ == 0) {
      throw Error(fmt::format(
          "{}: cannot fetch: curl ended with status {}; check the address and the server", name_,
          status));
    }
    fault_ = {"the download broke off", done_};
  }

  Process process_;
  std::string name_;
  ProgressCallback progress_;
  uint64_t done_ = 0;
  bool has_ended_ = false;
  std::optional<StreamFault> fault_;
};

std::string without_credentials(std::string_view url) {
  const size_t host = url.find(kAfterScheme) + kAfterScheme.size();
  const size_t at = url.substr(0, url.find_first_of("/?#", host)).rfind('@');
  return std::string(url.substr(0, host)).append(url.substr(at == kNotFound ? host : at + 1));
}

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

Input open_url(std::string_view url, const ProgressCallback& progress, const Limits& limits) {
  const std::string address = past_index_page(url);
  const std::string name = without_credentials(address);
  const std::string scheme = to_lower(url.substr(0, url.find(kAfterScheme)));
  if (scheme != "http" && scheme != "https") {
    throw Error(name + ": only http and https addresses are fetched; save the profile as a file");
  }
  const std::optional<std::string> curl = find_program("curl");
  if (!curl)
    throw Error(name + ": cannot fetch without curl; install it, or save the profile first");
  return {std::make_unique<CurlSource>(*curl, address, name, progress), name, limits};
}

}  // namespace flamekit
