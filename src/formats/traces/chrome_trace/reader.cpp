#include "formats/traces/chrome_trace/reader.h"

#include <memory>

#include "base/text.h"
#include "formats/traces/chrome_trace/document.h"
#include "io/parallel_blocks.h"

namespace flamekit::chrome_trace {
namespace {

Confidence recognise(std::string_view head) {
  if (!starts_like_json(head)) return Confidence::none;
  std::string_view first_object = head.substr(head.find('{'));
  // A tracer that puts a comma before each event may start with an empty one.
  if (take_prefix(first_object, "{}"))
    take_prefix(first_object, first_object.substr(0, first_object.find('{')));
  if (has_member(head, "traceEvents") || has_member(head, "stackFrames") ||
      has_member(first_object, "ph")) {
    return Confidence::certain;
  }
  // DevTools puts its metadata first, and with source maps that outgrows the head.
  const bool is_from_devtools =
      has_top_level_key(head, "metadata") && contains(head, "\"DevTools\"");
  return is_from_devtools ? Confidence::plausible : Confidence::none;
}

void read_trace(ReadContext& context, bool only_complete_events) {
  TraceTracks tracks(context.profile);
  TraceEvents events(context);
  AsyncSpans async_spans(context);
  Trace trace(context, tracks, events, async_spans);
  if (only_complete_events) trace.keep_only_complete_events();
  Document document(context, trace, context.input.head());
  BlockReader blocks(context.input, /*splitter=*/nullptr, context.options.block_bytes);
  parse_blocks(blocks, context.options.threads, [&]() -> BlockParser {
    return [&](const Block& block) -> BlockCommit {
      return
          [&, text = block.text(), run = std::make_shared<EventRun>(guess_events(block.text()))] {
            document.read_block(text, std::move(*run));
          };
    };
  });
  document.finish();
  async_spans.finish(tracks, events);
  events.finish();
  trace.finish();
  tracks.finish();
}

void read(ReadContext& context) { read_trace(context, /*only_complete_events=*/false); }

}  // namespace

void read_complete_events(ReadContext& context) {
  read_trace(context, /*only_complete_events=*/true);
}

const Reader kReader{recognise, read};

}  // namespace flamekit::chrome_trace
