#include "formats/interchange/folded/writer.h"

#include "base/error.h"
#include "formats/interchange/folded/lines.h"

namespace flamekit::folded {
namespace {

void write_columns(WriteContext& context, bool has_two_columns) {
  TreeShape shape = shape_for(context.profile, context.view);
  if (has_two_columns && !shape.baseline) {
    throw UsageError("folded-diff needs a differential profile; use --to folded");
  }
  if (has_two_columns) context.written_metrics.insert(*shape.baseline);
  if (!has_two_columns) shape.baseline.reset();
  shape.counts.reset();
  shape.label = labeler(context.folding.annotate || context.profile.spells_kinds);
  write_lines(CallTree(context.profile, shape, context.view.reverse),
              {.two_columns = has_two_columns}, context.output);
}

constexpr Writer writer_with(void (*write)(WriteContext&)) {
  return {
      .carries = {Detail::fractions},
      .not_expected = Details::all() - Details{Detail::tags, Detail::counters, Detail::lifetimes},
      .shapes_stacks = true,
      .takes = kStackSettings + Settings{Setting::zoom, Setting::annotate},
      .write = write};
}

}  // namespace

const Writer kWriter = writer_with(
    [](WriteContext& context) { write_columns(context, context.folding.keeps_baseline); });
const Writer kDiffWriter = writer_with([](WriteContext& context) { write_columns(context, true); });

}  // namespace flamekit::folded
