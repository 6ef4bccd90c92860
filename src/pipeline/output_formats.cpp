#include "pipeline/output_formats.h"

#include <fmt/core.h>

#include "analysis/diff/difference.h"
#include "analysis/span_tree.h"
#include "formats/interchange/firefox/writer.h"
#include "formats/interchange/folded/writer.h"
#include "formats/interchange/pprof/writer.h"
#include "formats/interchange/speedscope/writer.h"
#include "formats/native/callgrind/writer.h"
#include "formats/own/flame/writer.h"
#include "formats/perf/perf_script/writer.h"
#include "formats/traces/chrome_trace/writer.h"
#include "formats/traces/ctf/writer.h"
#include "formats/traces/fxt/writer.h"
#include "io/folder_sink.h"
#include "pipeline/captions.h"
#include "pipeline/interchange.h"
#include "pipeline/losses.h"
#include "pipeline/named.h"
#include "pipeline/page_output.h"
#include "render/captions.h"
#include "render/dot.h"
#include "render/svg/flame_svg.h"

namespace flamekit {
namespace {

constexpr Reason kOtherMetrics{Severity::note, "other-metrics", "the output shows one metric",
                               "--metric picks another"};

std::vector<std::string> other_metrics(const Profile& profile, const TreeShape& shape) {
  return unwritten_metrics(profile, {*shape.weights, shape.baseline.value_or(*shape.weights)});
}

void report_other_metrics(LoadedProfile& loaded, const ViewOptions& view, const TreeShape& shape) {
  const std::vector<std::string> others = other_metrics(loaded.profile, shape);
  if (others.empty() || !view.metric.empty()) return;
  loaded.diagnostics.report(
      kOtherMetrics, {},
      fmt::format("{}, of a profile that also has {}", loaded.profile.metrics[*shape.weights].name,
                  join(others, ", ")));
}

CallTree build_tree(const Profile& profile, const ViewOptions& view, const TreeShape& shape) {
  CallTree tree(profile, shape);
  if (view.reverse) tree.reverse();
  return tree;
}

Needs svg_needs(const WriteOptions& options) {
  return {.timeline = options.svg.order == SiblingOrder::time};
}

void write_svg(LoadedProfile& loaded, const WriteOptions& options, Output& output) {
  slice_spans(loaded.profile);  // a flame chart shows self time where it was spent
  const Profile& profile = loaded.profile;
  ViewOptions view = options.view;
  // Threads that share a name run at the same time, and would shred each other's frames.
  if (options.svg.order == SiblingOrder::time && !view.root && profile.tracks.size() > 2)
    view.root = RootBy::thread;
  const TreeShape shape = shape_for(profile, view);
  const Metric& metric = profile.metrics[*shape.weights];

  FlameSubject subject{title_for(loaded.origins), metric.event.empty() ? metric.name : metric.event,
                       metric.unit, remarks_on(loaded)};
  if (loaded.noise) subject.is_noise = std::bind_front(&FrameNoise::is_noise, loaded.noise);
  if (view.reverse) subject.remarks.emplace_back("reversed: callers stand on their callees");
  report_other_metrics(loaded, view, shape);
  const std::vector<std::string> others = other_metrics(profile, shape);
  if (!others.empty()) subject.remarks.push_back("not shown: " + join(others, ", "));
  write_flame_svg(build_tree(profile, view, shape), subject, options.svg, output);
}

Needs totals_only(const WriteOptions& /*options*/) { return {}; }

void write_dot(LoadedProfile& loaded, const WriteOptions& options, Output& output) {
  const MetricId metric = choose_metric(loaded.profile, options.view);
  report_other_metrics(loaded, options.view, {.weights = metric});
  std::vector<std::string> captions = remarks_on(loaded);
  captions.insert(captions.begin(), describe_total(loaded.profile, metric));
  const std::string title =
      options.svg.title.empty() ? title_for(loaded.origins) : options.svg.title;
  if (!title.empty()) captions.insert(captions.begin(), title);
  output.write(
      call_graph_dot(loaded.profile, metric, options.graph, {join(captions, kCaptionDot)}));
}

template <bool TwoColumns>
void write_folded(LoadedProfile& loaded, const WriteOptions& options, Output& output) {
  const bool has_two_columns = TwoColumns || options.keeps_baseline;
  TreeShape shape = shape_for(loaded.profile, options.view);
  if (has_two_columns && !shape.baseline) {
    throw UsageError("folded-diff needs a differential profile; use --to folded");
  }
  if (!has_two_columns) shape.baseline.reset();
  shape.counts.reset();
  shape.label = folded::labeler(options.annotate || loaded.profile.spells_kinds);
  // Everyone knows that folded stacks have no times or lines; that alone is not worth a message.
  const Details details = loaded.profile.details;
  if (details.has(Detail::tags) || details.has(Detail::counters) ||
      details.has(Detail::lifetimes)) {
    report_losses(loaded.profile, details, other_metrics(loaded.profile, shape),
                  loaded.diagnostics);
  } else {
    report_other_metrics(loaded, options.view, shape);
  }
  folded::write(build_tree(loaded.profile, options.view, shape), {.two_columns = has_two_columns},
                output);
}

template <const Writer& TheWriter>
constexpr OutputFormat interchange(std::string_view name, std::string_view extensions,
                                   std::string_view description, Content content = Content::text,
                                   FolderTest is_own_folder = nullptr) {
  return {name,
          extensions,
          description,
          [](const WriteOptions&) { return needs_of(TheWriter); },
          [](LoadedProfile& loaded, const WriteOptions& options, Output& output) {
            write_with(TheWriter, loaded, options, output);
          },
          content,
          is_own_folder};
}

// An extension comes before any that it ends in.
constexpr OutputFormat kOutputFormats[] = {
    {"svg", ".svg", "an interactive flame graph", svg_needs, write_svg},
    {"html", ".html .htm", "a page in which to explore it, which is also an input",
     [](const WriteOptions&) { return Needs::everything(); }, write_html},
    {"dot", ".dot", "a call graph for Graphviz", totals_only, write_dot},
    {"folded", ".folded", "folded stacks: root;…;leaf weight", totals_only, write_folded<false>},
    {"folded-diff", "", "folded stacks with two weights, before and after", totals_only,
     write_folded<true>},
    interchange<flame::kWriter>("flame", ".flame", "flamekit's own format, which loses nothing",
                                Content::binary),
    interchange<pprof::kWriter>("pprof", ".pb .pprof", "pprof protobuf", Content::binary),
    interchange<speedscope::kWriter>("speedscope", ".speedscope.json", "speedscope JSON"),
    interchange<firefox::kWriter>("firefox", ".firefox.json", "Firefox Profiler JSON"),
    interchange<chrome_trace::kWriter>("chrome-trace", ".json", "Chrome Trace Event JSON"),
    interchange<fxt::kWriter>("fxt", ".fxt", "Fuchsia Trace Format", Content::binary),
    interchange<ctf::kWriter>("ctf", ".ctf", "a Common Trace Format folder", Content::binary,
                              ctf::is_written_trace),
    interchange<perf_script::kWriter>("perf-script", ".perf",
                                      "perf script text, which FlameScope reads"),
    interchange<callgrind::kWriter>("callgrind", ".callgrind",
                                    "a callgrind call graph, for KCachegrind"),
};

}  // namespace

std::span<const OutputFormat> output_formats() { return kOutputFormats; }

const OutputFormat& output_format_named(std::string_view name) {
  return find_named(output_formats(), name, "output format");
}

const OutputFormat& output_format_for_path(std::string_view path) {
  std::string name = to_lower(without_compression_extension(path));
  while (name.ends_with('/')) name.pop_back();
  std::vector<std::string_view> extensions;
  for (const OutputFormat& format : kOutputFormats) {
    for (std::string_view rest = format.extensions; !rest.empty();) {
      if (name.ends_with(extensions.emplace_back(take_word(rest)))) return format;
    }
  }
  throw UsageError(
      fmt::format("{}: cannot tell the format from this name; pass --to, or end it in one of: {}",
                  path, join(extensions, " ")));
}

}  // namespace flamekit
