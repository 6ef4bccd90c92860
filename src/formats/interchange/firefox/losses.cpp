#include "formats/interchange/firefox/losses.h"

#include "base/text.h"

namespace flamekit::firefox {
namespace {

constexpr Reason kOverwrittenStart{
    Severity::warning, "firefox-buffer-wrapped",
    "Firefox's buffer filled up, and the start of the recording was overwritten",
    "record with a larger buffer, or for less time"};
constexpr Reason kMissingProcess{
    Severity::warning, "firefox-missing-process",
    "Firefox could not gather the profile of a child process",
    "record for less time, or raise devtools.performance.recording.child.timeout_s"};

// Unless the buffer has wrapped, its content starts within milliseconds of the recording.
bool has_wrapped(const JsonObject& meta) {
  constexpr int64_t kLeastGapMilliseconds = 1000;
  const JsonValue started = meta["profilingStartTime"];
  const JsonValue earliest = meta["contentEarliestTime"];
  return started && earliest &&
         earliest.decimal() - started.decimal() > Weight(kLeastGapMilliseconds);
}

// An event is a time, a sentence and its figures.
void read_gathering_event(JsonValue event, Diagnostics& diagnostics) {
  event.for_each([&](JsonValue part) {
    if (!part.is(JsonType::string)) return;
    const std::string text = part.text();
    if (starts_with_any(text, {"Discarded ", "No progress made", "Got failure", "Got rejection",
                               "Child non-profile", "Exit non-profile"})) {
      diagnostics.report(kMissingProcess, Place::byte(event.offset()), excerpt(text));
    }
  });
}

}  // namespace

void report_losses(const JsonObject& profile, Diagnostics& diagnostics) {
  if (has_wrapped(JsonObject(profile["meta"]))) diagnostics.report(kOverwrittenStart);
  const JsonObject logs(profile["profileGatheringLog"]);
  for (const auto& [pid, log] : logs.members()) {
    JsonObject(log)["events"].for_each(
        [&](JsonValue event) { read_gathering_event(event, diagnostics); });
  }
}

}  // namespace flamekit::firefox
