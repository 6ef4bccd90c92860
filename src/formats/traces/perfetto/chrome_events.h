// The bundles of older Chromium, which hold pieces of a JSON trace among other things.
//
// A piece may end at any byte, so each writer's are joined and read last. Their events share the
// threads and the clock of the trace around them.
#pragma once

#include <map>
#include <string>

#include "formats/shared/spans/unread_kinds.h"
#include "formats/traces/chrome_trace/trace.h"
#include "formats/traces/perfetto/tracks.h"

namespace flamekit::perfetto {

class ChromeEvents {
 public:
  ChromeEvents(ReadContext& context, Tracks& tracks, const Clocks& clocks, UnreadKinds& unread);

  void read_bundle(Message bundle, SequenceId sequence, Place place);

  // Before the tracks are finished.
  void read_json();

  // After they are.
  void finish();

 private:
  Diagnostics& diagnostics_;
  UnreadKinds& unread_;
  Diagnostics json_diagnostics_;  // whose places are in the joined text, not in the file
  ReadContext json_context_;
  chrome_trace::Trace trace_;
  std::map<SequenceId, std::string> texts_;
  Place first_piece_;
};

}  // namespace flamekit::perfetto
