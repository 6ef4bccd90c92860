// How the writers of traces show that they lost events.
#pragma once

#include <string_view>
#include <vector>

#include "model/diagnostics.h"
#include "model/profile.h"

namespace flamekit::fxt {

inline constexpr Reason kBufferFull{Severity::warning, "buffer-full",
                                    "a trace buffer filled up, so events are probably missing",
                                    "record with a larger buffer, or for less time"};
inline constexpr Reason kDecodeError{
    Severity::warning, "magic-trace-decode-error",
    "magic-trace could not decode a part of the trace, and started its stacks anew after it",
    "if packets overflowed, record with -timer-resolution Low"};
inline constexpr Reason kEndOfOtherSpan{
    Severity::warning, "end-of-other-span",
    "an end names another span than the one that is open, so events were probably lost",
    "give olly a larger --log-wsize, or a shorter --freq"};

// Fuchsia's kernel and magic-trace mark a gap with a complete event. Null for any other event.
inline const Reason* loss_marked_by(std::string_view name, std::string_view category) {
  if (category == "kernel:meta" && name == "drop_stats") return &kBufferFull;
  return name.starts_with("[decode error: ") ? &kDecodeError : nullptr;
}

// olly leaves no mark where its ring overflowed. But it writes in order and names its ends, so
// after a gap they do not fit.
class EndChecker {
 public:
  explicit EndChecker(const Profile& profile) : profile_(profile) {}

  void begin(TrackId track, FrameId frame) { open_on(track).push_back(frame); }

  // False if another span is open.
  bool end(TrackId track, std::string_view name) {
    std::vector<FrameId>& open = open_on(track);
    if (open.empty()) return true;
    const FrameId innermost = open.back();
    open.pop_back();
    return name.empty() || name == profile_.name_of(innermost);
  }

 private:
  std::vector<FrameId>& open_on(TrackId track) {
    while (open_.size() <= index_of(track)) open_.add({});
    return open_[track];
  }

  const Profile& profile_;
  IdVector<TrackId, std::vector<FrameId>> open_;
};

}  // namespace flamekit::fxt
