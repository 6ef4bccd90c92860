#include "cli/options/push_options.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/options/fleet_options.h"
#include "cli/options/given_options.h"

namespace flamekit::cli {
namespace {

uint64_t spool_size(std::string_view text) {
  if (!take_suffix(text, "MB")) take_suffix(text, "M");
  const double megabytes = parse_real(text).value_or(0);
  if (megabytes >= 0.001 && megabytes <= 1e9) return static_cast<uint64_t>(megabytes * 1e6);
  throw UsageError("--spool-size takes a number of megabytes, such as 256");
}

}  // namespace

PushOptions::PushOptions(CommandLine& command_line) : command_line_(command_line) {
  command_line.option("--push", "URL", "Send it to an OpenTelemetry server; env: to OTEL_*'s",
                      [this](const std::string& address) { address_ = address; });
  command_line.suggest({std::string(kServerOfVariables)});
}

void PushOptions::declare_spool(CommandLine& command_line) {
  command_line.option("--spool", "FOLDER", "Where intervals wait (default: ~/.local/state)",
                      spool_.parent);
  command_line.option("--spool-size", "MB", "How much of them may wait (default: 256)",
                      [this](const std::string& text) { spool_.most_bytes = spool_size(text); });
}

std::optional<Pushing> PushOptions::settle(const Arguments& inputs, const ViewOptions& view,
                                           Console& console) const {
  if ((command_line_.has("--spool") || command_line_.has("--spool-size")) &&
      !(address_ && command_line_.has("--every"))) {
    throw UsageError("the spool is for intervals that are pushed; pass --push and --every too");
  }
  if (!address_) return std::nullopt;
  Pushing pushing{.server = Server::named(*address_, console),
                  .options = {.view = view, .fleet = fleet_options(inputs)},
                  .spool = spool_,
                  .is_strict = command_line_.has("--strict")};
  FleetOptions& fleet = pushing.options.fleet;
  fleet.needs_service = true;
  if (!fleet.end) fleet.end = date_now();
  // Beside a file, it is for that to say which options it does not take.
  if (!command_line_.has("--output") && !command_line_.has("--to"))
    pushing.options.given = given_options(command_line_);
  return pushing;
}

}  // namespace flamekit::cli
