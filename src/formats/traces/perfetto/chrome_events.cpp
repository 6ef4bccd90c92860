#include "formats/traces/perfetto/chrome_events.h"

#include "formats/traces/chrome_trace/document.h"
#include "formats/traces/perfetto/fields.h"

namespace flamekit::perfetto {

ChromeEvents::ChromeEvents(ReadContext& context, Tracks& tracks, const Clocks& clocks,
                           UnreadKinds& unread)
    : diagnostics_(context.diagnostics),
      unread_(unread),
      json_context_{context.input, context.profile, json_diagnostics_, context.options},
      trace_(json_context_, tracks.threads(), tracks.events(), tracks.async_spans()) {
  trace_.convert_times([&clocks](Nanoseconds time) { return clocks.from_monotonic(time); });
}

void ChromeEvents::read_bundle(Message bundle, SequenceId sequence, Place place) {
  constexpr uint64_t kUserTrace = 0;  // the other type is the kernel's text
  if (bundle.find(chrome_events::kEvent)) unread_.add("Chrome's event bundles");
  for (const Field& field : bundle) {
    const Message piece(field);
    if (field.number == chrome_events::kJson && piece.integer(legacy_json::kType) == kUserTrace) {
      if (texts_.empty()) first_piece_ = place;
      texts_[sequence] += piece.text(legacy_json::kText);
    } else if (field.number == chrome_events::kJson || field.number == chrome_events::kFtraceText) {
      unread_.add("ftrace and atrace events");
    }
  }
}

void ChromeEvents::read_json() {
  const size_t block_bytes = json_context_.options.block_bytes;
  for (const auto& [sequence, text] : texts_) {
    chrome_trace::Document document(json_context_, trace_, text);
    for (size_t at = 0; at < text.size(); at += block_bytes) {
      document.read_block(std::string_view(text).substr(at, block_bytes));
    }
    document.finish();
  }
  texts_.clear();
}

void ChromeEvents::finish() {
  trace_.finish();
  for (const Diagnostic& entry : json_diagnostics_.entries()) {
    diagnostics_.report(entry.reason, first_piece_, entry.first_detail, entry.count);
  }
}

}  // namespace flamekit::perfetto
