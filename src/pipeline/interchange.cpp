#include "pipeline/interchange.h"

#include "analysis/reshape.h"
#include "analysis/span_tree.h"
#include "pipeline/captions.h"
#include "pipeline/losses.h"

namespace flamekit {

Needs needs_of(const Writer& writer) {
  const Details carried = writer.carries;
  return {.timeline = carried.has(Detail::times),
          .files = carried.has(Detail::files),
          .locations = carried.has(Detail::lines) || carried.has(Detail::addresses),
          .tags = carried.has(Detail::tags),
          .symbols = true,
          .verbatim = true};
}

void write_with(const Writer& writer, LoadedProfile& loaded, const WriteOptions& options,
                Output& output) {
  Profile& profile = loaded.profile;
  // Threads become root frames only where they have no better place, or if the user asks.
  const RootBy root = options.view.root.value_or(
      writer.carries.has(Detail::threads) ? RootBy::none : profile.default_root);
  if (options.view.root) profile.default_root = RootBy::none;
  if (!writer.carries_spans) slice_spans(profile);
  reshape(profile, {root, options.view.reverse, !writer.carries_empty_stacks}, needs_of(writer));

  WriteContext context{profile, choose_metric(profile, options.view), title_for(loaded.origins),
                       output, loaded.diagnostics};
  writer.write(context);

  Details lost = profile.details - writer.carries + context.lost;
  if (root != RootBy::none) lost = lost - Details{Detail::threads};
  report_losses(profile, lost, unwritten_metrics(profile, context.written_metrics),
                loaded.diagnostics);
}

}  // namespace flamekit
