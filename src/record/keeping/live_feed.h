// Gives a watcher a recording's rows, with their symbols, about twice a second.
#pragma once

#include "record/keeping/glimpses.h"
#include "sampling/session.h"

namespace flamekit {

class LiveFeed {
 public:
  LiveFeed(sampling::Session& session, GlimpseSender& watcher)
      : session_(session), watcher_(watcher), symbols_(session.locations()) {}

  void add(sampling::RawRows settled) { waiting_.push_back(std::move(settled)); }

  // An update has two steps, between which its symbols are looked up. `gather` adds the latest
  // settled rows, and returns the open ones.
  bool is_due(std::chrono::milliseconds now) const { return !open_ && now >= next_update_; }
  void start_update(std::chrono::milliseconds now,
                    const std::function<sampling::RawRows()>& gather);
  void send_if_named(const sampling::EventNames& event_names, const Diagnostics& diagnostics);

  // Before a fork, which would lack the thread that looks them up.
  void await_names() { symbols_.await(); }

 private:
  using Clock = std::chrono::steady_clock;

  sampling::Session& session_;
  GlimpseSender& watcher_;
  sampling::EarlySymbols symbols_;
  std::vector<sampling::RawRows> waiting_;

  // Of the update that is under way.
  std::vector<sampling::RawRows> settled_;
  std::optional<sampling::RawRows> open_;

  std::chrono::milliseconds next_update_{200};
};

}  // namespace flamekit
