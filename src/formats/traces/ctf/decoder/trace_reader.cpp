#include "formats/traces/ctf/trace_reader.h"

#include "formats/shared/spans/trace_tracks.h"
#include "formats/traces/ctf/decoder/function_calls.h"
#include "formats/traces/ctf/decoder/own_events.h"
#include "formats/traces/ctf/decoder/perf_samples.h"
#include "formats/traces/ctf/decoder/streams.h"

namespace flamekit::ctf {
namespace {

class TraceReader {
 public:
  explicit TraceReader(ReadContext& context)
      : context_(context),
        tracks_(context.profile),
        events_(context),
        calls_(context),
        samples_(context) {}

  void read(Streams& streams) {
    OwnEvents own(context_, events_);
    streams.read(context_.diagnostics, [&](const Event& event) {
      if (own.read(event) || samples_.read(event)) return;
      const TrackId track = track_of(event);
      if (!calls_.read(event, track)) add_instant(event, track);
    });
  }

  void finish() {
    calls_.finish(events_);
    events_.finish();
    samples_.finish();
    tracks_.finish();
  }

 private:
  TrackId track_of(const Event& event) {
    const int64_t pid = event.pid();
    const int64_t tid = event.tid();
    if (const std::string_view name = event.thread_name(); !name.empty()) {
      tracks_.name_thread(pid, tid, name);
    }
    return tracks_.thread(pid, tid);
  }

  void add_instant(const Event& event, TrackId track) {
    const TagSetId tags = event.packet_context().add_members(context_.tags, event.tags(context_));
    events_.instant(track, event.time(), events_.frame(event.name(), ""), tags);
  }

  ReadContext& context_;
  TraceTracks tracks_;
  TraceEvents events_;
  FunctionCalls calls_;
  PerfSamples samples_;
};

}  // namespace

bool read_traces(ReadContext& context, std::span<const Path> traces) {
  const bt::Library library;
  TraceReader reader(context);
  for (const std::vector<Path>& folders : group_traces(library, traces)) {
    Streams streams(library, folders);
    if (!streams.is_open()) return false;
    reader.read(streams);
  }
  reader.finish();
  return true;
}

Health check_health(const Path& trace) {
  const bt::Library library;
  Streams streams(library, {&trace, 1});
  if (!streams.is_open()) return Health::refused;
  Diagnostics diagnostics;
  streams.read(diagnostics, [](const Event&) {});
  return diagnostics.has(kDamaged) ? Health::faulty : Health::whole;
}

bool can_read_version_2() { return bt::Library().protocol_version() >= 1; }

}  // namespace flamekit::ctf
