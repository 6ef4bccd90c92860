// CPU samples: those of traced_perf, and those of Chromium's own profiler.
#pragma once

#include "formats/shared/spans/trace_tracks.h"
#include "formats/shared/spans/unread_kinds.h"
#include "formats/traces/perfetto/callstacks.h"

namespace flamekit::perfetto {

class Samples {
 public:
  Samples(ReadContext& context, TraceTracks& threads, UnreadKinds& unread)
      : context_(context), threads_(threads), unread_(unread) {}

  void read_perf_sample(Message sample, Nanoseconds time, SequenceId id, Sequence& sequence);
  void read_streaming_profile(Message profile, const Clocks& clocks, Sequence& sequence);
  void read_symbols(Message symbols) { callstacks_.read_symbols(symbols); }

  // The next count on each CPU then covers the missing samples too, so it is no sample's weight.
  void note_loss(SequenceId id) { ++losses_[id]; }

  // Adds the samples to the profile. If there are any, the first one's metric becomes the default.
  void finish();

 private:
  struct Recorded {
    StackId stack;
    TrackId track;
    Nanoseconds time;
    uint64_t period;  // 0 if the event has none
    StringId event;
  };
  struct Count {
    uint64_t value = 0;
    uint64_t losses = 0;  // of its sequence, until then
  };

  ReadContext& context_;
  TraceTracks& threads_;
  UnreadKinds& unread_;
  Callstacks callstacks_{context_};
  StringTable events_;
  LargeVector<Recorded> samples_;
  HashMap<std::tuple<SequenceId, uint64_t>, Count> last_counts_;  // by CPU
  HashMap<SequenceId, uint64_t> losses_;
};

}  // namespace flamekit::perfetto
