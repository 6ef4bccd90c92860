#include "cli/pushing/server.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/base64.h"
#include "base/error.h"
#include "base/release.h"
#include "base/text.h"
#include "cli/pushing/otel_variables.h"
#include "io/process.h"
#include "io/url.h"

namespace flamekit::cli {
namespace {

constexpr std::string_view kProfilesPath = "v1development/profiles";

// A password with a bare `/` or `#` in it would pass for a port, and be shown.
bool is_host(std::string_view host) {
  const size_t colon = host.rfind(':');
  if (colon == kNotFound || host.ends_with(']')) return !host.empty();
  return colon > 0 && parse_integer<uint16_t>(host.substr(colon + 1)).has_value();
}

UrlParts checked_url(std::string_view url, std::string_view source) {
  const auto is_visible = [](char c) { return static_cast<unsigned char>(c) > ' '; };
  if (is_url(url) && consists_of(url, is_visible)) {
    if (const UrlParts parts(url); parts.is_http() && is_host(parts.host)) return parts;
  }
  throw UsageError(fmt::format(
      "{} takes an address such as http://localhost:4318, with any password percent-encoded{}",
      source, source.starts_with('-') ? ", or `env` for OTEL_EXPORTER_OTLP_ENDPOINT" : ""));
}

std::string below_base(const UrlParts& base) {
  return fmt::format("{}{}{}{}{}{}{}", base.scheme, base.credentials, base.host, base.path,
                     base.path.ends_with('/') ? "" : "/", kProfilesPath, base.query);
}

std::string url_for(const std::string& address) {
  if (address != kServerOfVariables) {
    const UrlParts parts = checked_url(address, "--push");
    return parts.path.empty() || parts.path.ends_with('/') ? below_base(parts) : address;
  }
  const ExporterVariable endpoint("ENDPOINT");
  if (!endpoint.is_set()) {
    throw UsageError("--push env has no server; set OTEL_EXPORTER_OTLP_ENDPOINT, or pass its URL");
  }
  const UrlParts parts = checked_url(endpoint.value, endpoint.name);
  return endpoint.is_for_profiles ? std::string(endpoint.value) : below_base(parts);
}

// The protocol asks that a value which is not understood be reported, and then ignored.
void ignore(const ExporterVariable& variable, std::string_view choices, Console& console) {
  console.warning(fmt::format("{} was ignored; it takes {}", variable.name, choices));
}

bool wants_json(bool has_own_address, Console& console) {
  const ExporterVariable variable("PROTOCOL");
  const std::string protocol = to_lower(variable.value);
  if (protocol == "grpc" && !has_own_address) {
    throw UsageError(fmt::format(
        "{} asks for gRPC, and flamekit speaks only HTTP; pass --push with the server's address "
        "for that, whose port is usually 4318",
        variable.name));
  }
  if (!protocol.empty() && protocol != "grpc" && protocol != "http/protobuf" &&
      protocol != "http/json") {
    ignore(variable, "http/protobuf or http/json", console);
  }
  return protocol == "http/json";
}

bool wants_gzip(Console& console) {
  const ExporterVariable variable("COMPRESSION");
  const std::string compression = to_lower(variable.value);
  if (!compression.empty() && compression != "gzip" && compression != "none") {
    ignore(variable, "gzip or none", console);
  }
  return compression != "none";
}

std::optional<std::chrono::milliseconds> wanted_timeout(Console& console) {
  constexpr uint32_t kUsualMilliseconds = 10'000;
  const ExporterVariable variable("TIMEOUT");
  const std::optional<uint32_t> given = parse_integer<uint32_t>(variable.value);
  if (variable.is_set() && !given) ignore(variable, "a whole number of milliseconds", console);
  if (given == 0U) return std::nullopt;
  return std::chrono::milliseconds(given.value_or(kUsualMilliseconds));
}

bool is_header(const Pairs::value_type& header) {
  const auto is_of_name = [](char c) { return is_word(c) || contains("!#$%&'*+-.^`|~", {&c, 1}); };
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\t'; };
  return consists_of(header.first, is_of_name) && std::ranges::none_of(header.second, is_control);
}

// Those that describe the body are ours to set.
Pairs wanted_headers() {
  const ExporterVariable variable("HEADERS");
  std::optional<Pairs> headers = parse_pairs(variable.value);
  if (!headers || !std::ranges::all_of(*headers, is_header)) {
    throw UsageError(fmt::format(
        "{} is malformed; write name=value,name=value, with %2C for a comma and %25 for a percent "
        "sign, and no line break",
        variable.name));
  }
  std::erase_if(*headers, [](const auto& header) {
    const std::string name = to_lower(header.first);
    return name == "content-type" || name == "content-encoding" || name == "content-length";
  });
  return *std::move(headers);
}

std::string wanted_file(std::string_view setting) {
  const ExporterVariable variable(setting);
  std::string path(variable.value);
  // A key that was put there in place of its path must not be shown.
  if (variable.is_set() && access(path.c_str(), R_OK) != 0) {
    throw UsageError(variable.name +
                     " names no file that can be read; give the path of a PEM file");
  }
  return path;
}

// Each also by its parts, as a server may quote only the token of `Bearer TOKEN`.
std::vector<std::string> secrets_of(const HttpTarget& target) {
  constexpr size_t kShortestSecret = 4;  // anything shorter is in every text
  std::vector<std::string> secrets;
  const auto add = [&](std::string_view secret) {
    secrets.emplace_back(secret);
    secrets.push_back(percent_decoded(secret).value_or(""));
  };
  const auto add_with_parts = [&](std::string_view whole, std::string_view separator) {
    add(whole);
    for (const std::string_view part : split(whole, separator)) add(part);
  };
  const UrlParts url(target.url);
  std::string_view credentials = url.credentials;
  take_suffix(credentials, "@");
  add_with_parts(credentials, ":");
  add(encode_base64(percent_decoded(credentials).value_or("")));
  std::string_view query = url.query;
  take_prefix(query, "?");
  for (const std::string_view pair : split(query, "&")) add(pair.substr(pair.find('=') + 1));
  for (const auto& [name, value] : target.headers) {
    std::string_view token = value;
    add(token);
    if (contains(token, " ") && to_lower(take_word(token)) == "basic")
      add_with_parts(decode_base64(token), ":");
    add(trim(token));
  }
  std::erase_if(secrets, [](const std::string& secret) { return secret.size() < kShortestSecret; });
  std::ranges::sort(secrets, std::greater(), &std::string::size);
  return secrets;
}

}  // namespace

Server Server::named(const std::string& address, Console& console) {
  Server server{.target = {.url = url_for(address),
                           .user_agent = fmt::format("flamekit/{}", release_number()),
                           .headers = wanted_headers(),
                           .trusted_certificates = wanted_file("CERTIFICATE"),
                           .client_certificate = wanted_file("CLIENT_CERTIFICATE"),
                           .client_key = wanted_file("CLIENT_KEY")},
                .takes_json = wants_json(address != kServerOfVariables, console),
                .takes_gzip = wants_gzip(console),
                .timeout = wanted_timeout(console)};
  server.name = UrlParts(server.target.url).without_secrets();
  server.secrets = secrets_of(server.target);
  Pairs& headers = server.target.headers;
  headers.emplace_back("Content-Type",
                       server.takes_json ? "application/json" : "application/x-protobuf");
  if (server.takes_gzip) headers.emplace_back("Content-Encoding", "gzip");
  const std::optional<std::string> curl = find_program("curl");
  if (!curl) throw Error(server.name + ": cannot push without curl; install it");
  server.target.curl = *curl;
  return server;
}

// Any address in the text loses its secrets too, as a proxy's may be there.
std::string Server::without_secrets(std::string_view text) const {
  std::string clean;
  for (size_t mark = 0; (mark = text.find("://")) != kNotFound;) {
    const size_t end = std::min(text.find_first_of(" \t\r\n\"<", mark), text.size());
    clean += UrlParts(text.substr(0, end)).without_secrets();
    text.remove_prefix(end);
  }
  clean += text;
  for (const std::string& secret : secrets) clean = replace_all(clean, secret, "[hidden]");
  return clean;
}

}  // namespace flamekit::cli
