#include "pipeline/write.h"

#include "analysis/reshape.h"
#include "analysis/span_tree.h"
#include "analysis/time_buckets.h"
#include "analysis/whole_weights.h"
#include "model/merge.h"
#include "pipeline/captions.h"
#include "pipeline/losses.h"

namespace flamekit {
namespace {

constexpr Reason kBucketed{
    Severity::note, "bucketed", "the page's times are rounded, and it has no labels or flows",
    "totals are exact; for all the detail, pick a part with --time or --thread"};

constexpr Reason kTooLargeToView{
    Severity::warning, "too-large-to-view", "the output may be too large for its viewer to open",
    "pick a part with --time or --thread, or explore it all with flamekit view"};

void report_size(const Writer& writer, const Output& output, Diagnostics& diagnostics) {
  if (output.bytes_written() <= writer.most_viewable_bytes) return;
  const auto spelled = [](uint64_t bytes) {
    return format_quantity(Weight(static_cast<int64_t>(bytes)), units::kBytes);
  };
  diagnostics.report(kTooLargeToView, {},
                     "it has " + spelled(output.bytes_written()) + ", and a browser reads " +
                         spelled(writer.most_viewable_bytes) + " at once");
}

// Returns the roots that it has put into the stacks.
RootBy shape_stacks(Profile& profile, const Writer& writer, const ViewOptions& view, Needs needs) {
  // Reversed spans no longer nest.
  if (!writer.carries_spans || (view.reverse && !writer.shapes_stacks)) slice_spans(profile);
  if (writer.shapes_stacks) {
    profile.default_root = view.root.value_or(profile.default_root);
    return RootBy::none;
  }
  // Threads become root frames only where they have no better place, or if the user asks.
  const RootBy root =
      view.root.value_or(writer.carries.has(Detail::threads) ? RootBy::none : profile.default_root);
  if (view.root) profile.default_root = RootBy::none;
  if (const Rooting rooting{root, !writer.carries_empty_stacks}; rooting.changes(profile)) {
    profile = with_roots(profile, rooting, needs);
  }
  if (view.reverse) reverse_stacks(profile);
  return root;
}

void limit_events(LoadedProfile& loaded, TableStream& streamed_rows, size_t most_rows,
                  std::vector<std::string>& remarks) {
  Profile& profile = loaded.profile;
  const Nanoseconds width = streamed_rows ? bucket_times(profile, streamed_rows, most_rows)
                                          : bucket_times(profile, most_rows);
  if (width != 0) {
    const std::string grain = format_quantity(Weight(width), units::kNanoseconds);
    loaded.diagnostics.report(kBucketed, {}, "to " + grain);
    remarks.push_back("times are rounded to " + grain);
  }
}

}  // namespace

Needs needs_of(const OutputFormat& format, const WriteOptions& options) {
  const Writer& writer = format.writer;
  const bool is_chart =
      writer.takes.has(Setting::order) && options.drawing.svg.order == SiblingOrder::time;
  return {.timeline = writer.carries.has(Detail::times) || is_chart,
          .files = writer.carries.has(Detail::files),
          .locations = writer.carries.has(Detail::lines) || writer.carries.has(Detail::addresses),
          .tags = writer.carries.has(Detail::tags),
          .symbols = writer.carries_symbols != CarriedSymbols::none,
          .verbatim = writer.carries_symbols == CarriedSymbols::verbatim,
          .flows = writer.carries.has(Detail::flows),
          .input_order = is_chart,
          // Folded stacks and Parquet have nowhere else for them, and folded stacks must come back
          // from `.flame` unchanged.
          .places_in_names = format.name.starts_with("folded") || format.name == "parquet" ||
                             format.name == "flame",
          .inputs = writer.carries_inputs,
          .whole_spans = writer.lists_spans};
}

Needs needs_of_both(Needs first, Needs second) {
  for (bool Needs::* const detail :
       {&Needs::timeline, &Needs::files, &Needs::locations, &Needs::tags, &Needs::symbols,
        &Needs::verbatim, &Needs::flows, &Needs::inputs}) {
    first.*detail = first.*detail || second.*detail;
  }
  return first;
}

LoadedProfile copy_for(const LoadedProfile& loaded, Needs needs) {
  return {.profile = copy_profile(loaded.profile, needs),
          .origins = loaded.origins,
          .diagnostics = loaded.diagnostics,
          .unfiltered = loaded.unfiltered,
          .code = loaded.code};
}

Diagnostics write_profile(LoadedProfile loaded, const OutputFormat& format,
                          const WriteOptions& options, Output& output) {
  const Writer& writer = format.writer;
  std::vector<std::string> remarks = remarks_on(loaded);
  const RootBy root = shape_stacks(loaded.profile, writer, options.view, needs_of(format, options));
  TableStream streamed_rows;
  if (loaded.stored_rows) streamed_rows = loaded.stored_rows->rows_for(loaded.profile);
  if (writer.takes.has(Setting::page_events)) {
    limit_events(loaded, streamed_rows, options.drawing.most_page_rows, remarks);
  }
  const std::vector<MetricId> rounded = writer.carries.has(Detail::fractions)
                                            ? std::vector<MetricId>()
                                            : round_weights(loaded.profile);

  WriteContext context{.profile = loaded.profile,
                       .metric = choose_metric(loaded.profile, options.view),
                       .origins = loaded.origins,
                       .view = options.view,
                       .folding = options.folding,
                       .drawing = options.drawing,
                       .fleet = options.fleet,
                       .chosen = settings_in(options.given),
                       .title = options.title.empty() ? title_for(loaded.origins) : options.title,
                       .remarks = std::move(remarks),
                       .noise = loaded.noise.get(),
                       .code = loaded.code.get(),
                       .output = output,
                       .diagnostics = loaded.diagnostics};
  streamed_rows ? format.write_streamed(context, streamed_rows) : writer.write(context);

  Details lost = loaded.profile.details - writer.carries + context.lost;
  for (const MetricId metric : rounded) {
    if (context.written_metrics.contains(metric)) lost.add(Detail::fractions);
  }
  if (root != RootBy::none) lost = lost - Details{Detail::threads};
  report_losses(context, lost, writer.not_expected);
  report_size(writer, output, loaded.diagnostics);
  report_idle_options(options.given, writer.takes, format.name, loaded.diagnostics);
  return std::move(loaded.diagnostics);
}

}  // namespace flamekit
