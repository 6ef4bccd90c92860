#include "formats/traces/chrome_trace/reader.h"

#include <memory>

#include "base/text.h"
#include "formats/traces/chrome_trace/document.h"
#include "io/parallel_blocks.h"

namespace flamekit::chrome_trace {
namespace {

bool starts_with_event(std::string_view text) { return has_top_level_key(text, "ph"); }

Confidence recognise(std::string_view head) {
  if (!starts_like_json(head)) return Confidence::none;
  const std::string_view first_object = head.substr(head.find('{'));
  if (has_top_level_key(head, "traceEvents") || has_top_level_key(head, "stackFrames") ||
      starts_with_event(first_object)) {
    return Confidence::certain;
  }
  // DevTools puts its metadata first, and with source maps that outgrows the head.
  const bool is_from_devtools =
      has_top_level_key(head, "metadata") && contains(head, "\"DevTools\"");
  return is_from_devtools ? Confidence::plausible : Confidence::none;
}

void read(ReadContext& context) {
  Trace trace(context);
  Document document(context, trace, /*has_brackets=*/!starts_with_event(context.input.head()));
  BlockReader blocks(context.input, /*splitter=*/nullptr, context.options.block_bytes);
  parse_blocks(blocks, context.options.threads, [&]() -> BlockParser {
    return [&](const Block& block) -> BlockCommit {
      return
          [&, text = block.text(), run = std::make_shared<EventRun>(guess_events(block.text()))] {
            document.read_block(text, *run);
          };
    };
  });
  document.finish();
  trace.finish();
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::chrome_trace
