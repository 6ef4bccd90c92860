#include "cli/pushing/attempt.h"

#include <fmt/format.h>

#include "base/json_reader.h"
#include "base/protobuf.h"
#include "base/text.h"

namespace flamekit::cli {
namespace {

using Outcome = Attempt::Outcome;

constexpr size_t kMostAnswerBytes = size_t{4} << 20;  // as the protocol recommends

// From an ExportProfilesServiceResponse, or from the Status that comes with a failure.
struct ServerWords {
  int64_t rejected_profiles = 0;
  std::string text;
  bool is_otlp = true;
};

ServerWords words_in_protobuf(std::string_view body, bool is_success) {
  constexpr uint32_t kPartialSuccess = 1;
  constexpr uint32_t kRejectedProfiles = 1;
  constexpr uint32_t kText = 2;  // in both messages
  const protobuf::Message whole(body);
  const protobuf::Message message = is_success ? whole.message(kPartialSuccess) : whole;
  return {is_success ? message.signed_integer(kRejectedProfiles) : 0,
          std::string(message.text(kText))};
}

ServerWords words_in_json(std::string_view body, bool is_success) {
  ServerWords words{.text = is_success ? "" : std::string(body)};
  JsonReader json(body);
  const auto read_member = [&](std::string_view key) {
    if (json.take_null()) return;
    if (key == (is_success ? "errorMessage" : "message")) {
      words.text = json.string();
    } else if (key == "rejectedProfiles") {
      const bool is_quoted = json.type() == JsonType::string;
      words.rejected_profiles =
          parse_integer<int64_t>(is_quoted ? json.string() : json.number()).value_or(0);
    }
  };
  json.object([&](std::string_view key) {
    key == "partialSuccess" && json.type() == JsonType::object ? json.object(read_member)
                                                               : read_member(key);
  });
  return words;
}

// A proxy in between answers with a page of its own.
ServerWords words_in(const HttpAnswer& answer, std::string_view body) {
  if (body.empty()) return {};
  const std::string type = to_lower(answer.header("content-type"));
  try {
    if (contains(type, "protobuf")) return words_in_protobuf(body, answer.is_success());
    if (contains(type, "json")) return words_in_json(body, answer.is_success());
  } catch (const protobuf::Malformed&) {
    // It is shown as the text that it may be.
  } catch (const Damage&) {
    // Likewise.
  }
  return {.text = std::string(body), .is_otlp = false};
}

bool is_retryable(int status) {
  return status == 429 || status == 502 || status == 503 || status == 504;
}

std::string_view cure_for(int status) {
  if (is_retryable(status)) return "check the server, and try again";
  if (status / 100 == 3) return "no redirect is followed, so pass the new address if you trust it";
  switch (status) {
    case 400: return "check that the server takes profiles of opentelemetry-proto 1.10 or later";
    case 401:
    case 403: return "check the credentials in OTEL_EXPORTER_OTLP_HEADERS";
    case 404:
    case 405:
      return "check that the server has profiles turned on, and the path: an address that ends "
             "in / gets v1development/profiles added";
    case 407: return "check the credentials in the proxy's variable";
    case 413: return "send less at a time, with --every, --time or --thread";
    case 415: return "try another OTEL_EXPORTER_OTLP_PROTOCOL or OTEL_EXPORTER_OTLP_COMPRESSION";
    default: return "check the server's log";
  }
}

Attempt judge_answer(const Server& server, const HttpAnswer& answer, std::string_view body) {
  const ServerWords words = words_in(answer, body);
  const std::string text = words_of_page(server.without_secrets(words.text));
  const std::string quote = text.empty() ? "" : fmt::format(": \"{}\"", text);
  if (!answer.is_success()) {
    std::string status = answer.status_line;
    if (const std::string_view to = answer.header("location"); !to.empty())
      status += fmt::format(" to {}", to.substr(0, to.find('?')));
    return {is_retryable(answer.code) ? Outcome::unavailable : Outcome::refused,
            fmt::format("the server answered {}{}", words_of_page(server.without_secrets(status)),
                        quote),
            std::string(cure_for(answer.code)), answer.retry_after()};
  }
  if (words.rejected_profiles > 0) {
    return {.cause = fmt::format("the server rejected {} of the request's profiles{}",
                                 words.rejected_profiles, quote),
            .cure = "it kept any others, so nothing is sent again",
            .is_partly_rejected = true};
  }
  if (!words.is_otlp) {
    return {.cause = "the server took it, but its answer is not OTLP's" + quote,
            .cure = "check the address"};
  }
  if (quote.empty()) return {};
  return {.cause = "the server took it, with a warning" + quote, .cure = "see the server's manual"};
}

}  // namespace

Attempt try_export(const Server& server, const std::string& path,
                   const std::function<bool()>& keeps_waiting) {
  const HttpReply reply = post_file(server.target, path, kMostAnswerBytes, keeps_waiting);
  if (reply.fault == HttpReply::Fault::too_long) {
    return {Outcome::refused, "the server's answer is longer than 4 MiB, and was discarded",
            "check the address"};
  }
  if (reply.answer) {
    return judge_answer(server, *reply.answer,
                        reply.fault == HttpReply::Fault::none ? reply.body : "");
  }
  if (reply.fault == HttpReply::Fault::abandoned) {
    return {Outcome::unavailable, "the server did not answer in time",
            "check the server, or raise OTEL_EXPORTER_OTLP_TIMEOUT"};
  }
  const std::string failure =
      reply.failure.empty() ? "there was no answer" : server.without_secrets(reply.failure);
  if (reply.fault == HttpReply::Fault::setup) {
    return {Outcome::misconfigured, failure,
            "check OTEL_EXPORTER_OTLP_CERTIFICATE, and that the port is for HTTP and not gRPC"};
  }
  return {Outcome::unavailable, failure, "check the address, and that the server is up"};
}

}  // namespace flamekit::cli
