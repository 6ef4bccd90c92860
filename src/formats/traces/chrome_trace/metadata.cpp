#include "formats/traces/chrome_trace/metadata.h"

#include "formats/shared/spans/recording_losses.h"

namespace flamekit::chrome_trace {

void report_losses(JsonValue metadata, Diagnostics& diagnostics) {
  const auto report = [&](const JsonObject& counts, const LossCounter& counter) {
    const JsonValue count = counts[counter.name];
    if (!count.is(JsonType::number)) return;
    counter.report(count.natural<uint64_t>(), Place::byte(count.offset()), diagnostics);
  };
  const JsonObject members(metadata);
  const JsonObject statistics(members["trace_processor_stats"]);
  if (const JsonValue buffers = statistics["traced_buf"]; buffers.is(JsonType::array)) {
    buffers.for_each([&](JsonValue value) {
      const JsonObject buffer(value);
      for (const LossCounter& counter : kBufferLosses) report(buffer, counter);
    });
  }
  for (const LossCounter& counter : kServiceLosses) report(statistics, counter);
  report(statistics, kFinalFlush);
}

}  // namespace flamekit::chrome_trace
