#include "pipeline/page_output.h"

#include "analysis/time_buckets.h"
#include "formats/own/flame/writer.h"
#include "pipeline/captions.h"
#include "render/page/page.h"

namespace flamekit {
namespace {

constexpr Reason kBucketed{
    Severity::note, "bucketed", "the page's times are rounded, and it has no labels",
    "totals are exact; for all the detail, pick a part with --time or --thread"};

std::map<StringId, std::string> gather_sources(const Profile& profile,
                                               const SourceOptions& options) {
  std::map<StringId, std::string> sources;
  for (const Function& function : profile.functions) {
    if (!options.embeds || function.file == StringId{} || sources.contains(function.file)) continue;
    sources[function.file] = read_source_file(profile.strings[function.file], options.root);
  }
  std::erase_if(sources, [](const auto& source) { return source.second.empty(); });
  return sources;
}

}  // namespace

void write_html(LoadedProfile& loaded, const WriteOptions& options, Output& output) {
  Profile& profile = loaded.profile;
  const MetricId metric = choose_metric(profile, options.view);
  std::vector<std::string> remarks = remarks_on(loaded);
  if (!options.svg.subtitle.empty()) remarks.insert(remarks.begin(), options.svg.subtitle);
  if (const Nanoseconds width = bucket_times(profile, options.most_page_rows)) {
    const std::string grain = format_quantity(Weight(width), units::kNanoseconds);
    loaded.diagnostics.report(kBucketed, {}, "to " + grain);
    remarks.push_back("times are rounded to " + grain);
  }
  // The viewer adds the roots and reverses by itself, so that its user can undo both.
  profile.default_root = options.view.root.value_or(profile.default_root);
  std::string start = options.view.reverse ? "reverse=1" : "";
  if (options.svg.order == SiblingOrder::time) start += "&view=timeline";

  std::string title = options.svg.title.empty() ? title_for(loaded.origins) : options.svg.title;
  if (title.empty()) title = "Profile";
  std::string flame_file;
  Output embedded = Output::to_string(flame_file);
  WriteContext context{profile, metric, title, embedded, loaded.diagnostics};
  flame::kWriter.write(context);
  embedded.finish();
  write_page({profile, title, remarks, start, gather_sources(profile, options.sources),
              loaded.noise.get()},
             flame_file, options.svg, output);
}

}  // namespace flamekit
