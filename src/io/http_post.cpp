#include "io/http_post.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "io/curl_config.h"
#include "io/process.h"

namespace flamekit {
namespace {

std::string config_for(const HttpTarget& target, const std::string& path) {
  std::string config = curl_option("url", target.url) + curl_option("data-binary", "@" + path) +
                       curl_option("user-agent", target.user_agent) +
                       curl_option("header", "Expect:");  // else curl waits for leave to send
  for (const auto& [name, value] : target.headers) {
    // To curl, `Name:` means that there is to be no such header.
    config +=
        curl_option("header", value.empty() ? name + ";" : fmt::format("{}: {}", name, value));
  }
  const auto add_file = [&](std::string_view option, const std::string& file) {
    if (!file.empty()) config += curl_option(option, file);
  };
  add_file("cacert", target.trusted_certificates);
  add_file("cert", replace_all(target.client_certificate, ":", "\\:"));  // a password could follow
  add_file("key", target.client_key);
  return config;
}

// By curl's exit status: a name that is not found, a connection that is refused or breaks, a
// timeout, or a signal.
bool is_fault_of_network(int status) {
  constexpr int kStatuses[] = {5, 6, 7, 16, 18, 28, 35, 52, 55, 56, 92, 97};
  return status > 128 || std::ranges::count(kStatuses, status) > 0;
}

// Interim answers, such as `100 Continue`, come before the real one.
void split_answer(std::string_view output, HttpReply& reply) {
  while (output.starts_with("HTTP/") && !reply.answer) {
    const std::string_view start = output;
    while (!take_line(output).empty()) {
    }
    reply.answer = last_answer_in(start.substr(0, start.size() - output.size()));
    if (reply.answer && reply.answer->code < 200) reply.answer.reset();
  }
  if (reply.answer) reply.body = output;
}

}  // namespace

HttpReply post_file(const HttpTarget& target, const std::string& path, size_t most_reply_bytes,
                    const std::function<bool()>& keeps_waiting) {
  using namespace std::chrono_literals;
  Process curl({target.curl, "--disable", "--silent", "--show-error", "--stderr", "-", "--include",
                "--no-buffer", "--suppress-connect-headers", "--globoff", "--proto", "=http,https",
                "--config", "-"},
               config_for(target, path));
  HttpReply reply;
  std::string output;
  std::array<char, 16384> chunk{};
  while (reply.fault == HttpReply::Fault::none) {
    if (is_readable_within(curl.output(), 20ms)) {
      const size_t count = curl.read(chunk);
      if (count == 0) break;
      output.append(chunk.data(), count);
    }
    if (!keeps_waiting()) reply.fault = HttpReply::Fault::abandoned;
    if (output.size() > most_reply_bytes) reply.fault = HttpReply::Fault::too_long;
  }
  if (reply.fault == HttpReply::Fault::none && curl.wait() != 0) {
    reply.fault =
        is_fault_of_network(curl.wait()) ? HttpReply::Fault::network : HttpReply::Fault::setup;
    reply.failure = curl_failure_in(output);
    if (reply.failure.empty())
      reply.failure = fmt::format("curl ended with status {}", curl.wait());
  }
  split_answer(output, reply);
  return reply;
}

}  // namespace flamekit
