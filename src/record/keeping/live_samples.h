// Takes a sampler's samples out of its session as they come, so that memory stays flat and a kill
// loses little. It also has them written: at SIGUSR2, at each interval, and at the end. And it
// shows them to a watcher.
#pragma once

#include "record/keeping/live_feed.h"
#include "record/keeping/row_store.h"
#include "record/recorder.h"
#include "record/stopwatch.h"
#include "sampling/session.h"

namespace flamekit {

class LiveSamples {
 public:
  class Sampler {
   public:
    virtual ~Sampler() = default;

    virtual sampling::EventNames event_names() = 0;

    // Adds what it has held back, such as the time that threads have waited up to now. Only a file
    // needs all of it.
    enum class Booking : uint8_t { overdue, all };
    virtual void book(Booking booking) = 0;

    // Adds the rows that only the end of a file settles, such as those of live objects. Nothing is
    // sampled after that, as this is the end or else a copy of the process.
    virtual void close() = 0;

    // Adds the rows that `close` would, for a watcher, and yet leaves all as it was.
    virtual void sketch() = 0;

    // Those so far have gone to a file of their own.
    virtual void start_interval() {}

    // The samples so far are about to be written, and more will follow.
    virtual void collect() = 0;

    // What it has to say of all that it has sampled, such as its losses.
    virtual void report(Diagnostics& diagnostics) = 0;
  };

  LiveSamples(RecordContext& context, sampling::Session& session, Sampler& sampler);

  // Once the events are known, and before the start. Throws UsageError.
  void rehearse();

  // Several times a second. It takes a few milliseconds at most, besides `Sampler::collect`.
  void tend(const Stopwatch& stopwatch);

  // In place of `Session::finish`.
  void finish();

 private:
  void set_aside();
  void feed_watcher(std::chrono::milliseconds now);
  void write_interval(std::chrono::milliseconds now);
  RecordedProfile read(Needs needs, RowPlace rows);
  RecordedSamples so_far();

  RecordContext& context_;
  sampling::Session& session_;
  Sampler& sampler_;
  RowStore store_;
  std::optional<LiveFeed> feed_;
  std::optional<sampling::RawRows> closing_rows_;  // that are not in the store
  std::chrono::milliseconds last_set_aside_{};
  std::optional<std::chrono::milliseconds> interval_end_;
};

}  // namespace flamekit
