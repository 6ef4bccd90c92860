// What Perfetto's tracing service counts as lost. A protobuf trace has these counts in its
// statistics, and a JSON trace from Chromium in its metadata.
#pragma once

#include <string_view>

#include "model/diagnostics.h"

namespace flamekit {

inline constexpr Reason kFullBuffer{Severity::warning, "buffer-full",
                                    "a trace buffer filled up, so later events are missing",
                                    "record with a larger buffer, or for less time"};
inline constexpr Reason kOverwrittenBuffer{
    Severity::warning, "buffer-overwritten",
    "a trace buffer wrapped around, so its oldest events are missing",
    "record with a larger buffer, or for less time"};
inline constexpr Reason kLostOnTheWay{
    Severity::warning, "lost-data", "data was lost between the program and the tracing service",
    "record fewer categories, or with a larger shared memory buffer"};
inline constexpr Reason kFailedFlush{
    Severity::warning, "failed-flush",
    "a program did not hand over its events in time, so its last ones may be missing",
    "record with a longer flush_timeout_ms"};

struct LossCounter {
  std::string_view name;  // as Perfetto's trace processor has it
  uint32_t field;
  const Reason* reason;

  void report(uint64_t count, Place place, Diagnostics& diagnostics) const {
    if (count == 0 || diagnostics.has(*reason)) return;
    diagnostics.report(*reason, place, std::string(name) + " is " + std::to_string(count));
  }
};

// Of the message `TraceStats.BufferStats`, or of each entry of `traced_buf`.
inline constexpr LossCounter kBufferLosses[] = {
    {"chunks_discarded", 18, &kFullBuffer},
    {"chunks_overwritten", 3, &kOverwrittenBuffer},
    {"trace_writer_packet_loss", 19, &kLostOnTheWay},
    {"patches_failed", 6, &kLostOnTheWay},
    {"abi_violations", 9, &kLostOnTheWay},
};

// Of the message `TraceStats`.
inline constexpr LossCounter kServiceLosses[] = {
    {"traced_chunks_discarded", 8, &kLostOnTheWay},
    {"traced_patches_discarded", 9, &kLostOnTheWay},
    {"invalid_packets", 10, &kLostOnTheWay},
    {"traced_flushes_failed", 14, &kFailedFlush},
};

// Its field is no count, but holds an outcome.
inline constexpr LossCounter kFinalFlush{"traced_final_flush_failed", 15, &kFailedFlush};

}  // namespace flamekit
