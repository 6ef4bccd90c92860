#include <algorithm>

#include "analysis/function_table.h"
#include "api/content.h"
#include "base/release.h"
#include "io/folder_sink.h"
#include "io/system.h"
#include "model/merge.h"
#include "pipeline/filtering.h"
#include "pipeline/naming/script_places.h"
#include "pipeline/write.h"

namespace flamekit::api {
namespace {

LoadOptions load_options(const ReadOptions& options) {
  LoadOptions load{.needs = Needs::everything(), .strict = options.strict, .explains = true};
  load.needs.places_in_names = true;  // until an output says otherwise
  load.needs.inputs = true;
  if (!options.format.empty()) load.format = &input_format_named(options.format);
  load.read.unit = options.unit;
  load.read.symbols.symfs = options.symfs;
  load.read.threads = options.threads != 0 ? options.threads : available_cores();
  for (const std::string& assignment : options.limits) load.limits.set(assignment);
  return load;
}

Filters filters_of(const Filter& filter) {
  const auto patterns = [](const std::vector<std::string>& texts) {
    return std::vector<Pattern>(texts.begin(), texts.end());
  };
  Filters filters{.select = {.focus = patterns(filter.focus),
                             .ignore = patterns(filter.ignore),
                             .threads = patterns(filter.threads)},
                  .edit = {.hide = patterns(filter.hide),
                           .show_from = patterns(filter.show_from),
                           .prune_from = patterns(filter.prune_from)}};
  if (!filter.time.empty()) filters.select.time = Interval::parse(filter.time, "time");
  return filters;
}

// Filtering and writing use their profile up, and writers want no detail that they cannot carry.
LoadedProfile copy_of(const LoadedProfile& source, Needs needs) {
  const bool splits = !needs.places_in_names && has_places_in_names(source.profile);
  return {(splits ? with_places_split : copy_profile)(source.profile, needs), source.origins,
          source.diagnostics};
}

std::vector<Message> messages_of(std::span<const Diagnostic> entries) {
  std::vector<Message> messages;
  for (const Diagnostic& entry : entries) {
    messages.push_back(
        {std::string(entry.reason.code), entry.message(), entry.reason.severity != Severity::note});
  }
  return messages;
}

std::vector<Message> write_copy(const LoadedProfile& source, const OutputFormat& format,
                                const WriteOptions& options, Output output) {
  flamekit::WriteOptions write;
  write.view = {.metric = options.metric, .reverse = options.reverse};
  write.title = options.title;
  if (!options.title.empty()) write.given.push_back({"the title", Setting::title});
  const Diagnostics diagnostics =
      write_profile(copy_of(source, needs_of(format, write)), format, write, output);
  output.finish();
  std::vector<Diagnostic> added;
  std::ranges::copy_if(
      diagnostics.entries(), std::back_inserter(added),
      [&](const Diagnostic& entry) { return !source.diagnostics.has(entry.reason); });
  return messages_of(added);
}

}  // namespace

std::string_view version() { return release_number(); }

Profile Profile::read(const std::vector<std::string>& paths, const ReadOptions& options) {
  if (paths.empty()) throw Error("no input; name a profile");
  return with_public_errors([&] {
    return Profile(std::make_shared<Content>(Content{load_profile(paths, load_options(options))}));
  });
}

Profile Profile::parse(std::string bytes, const ReadOptions& options) {
  return with_public_errors([&] {
    const LoadOptions load = load_options(options);
    Input input = Input::from_bytes(std::move(bytes), "profile", load.limits);
    return Profile(std::make_shared<Content>(Content{load_profile(input, load)}));
  });
}

std::vector<Message> Profile::messages() const {
  return messages_of(content_->loaded.diagnostics.entries());
}

std::vector<Metric> Profile::metrics() const {
  const flamekit::Profile& profile = content_->loaded.profile;
  std::vector<Metric> metrics;
  for (const MetricId id : listed_metrics(profile)) {
    metrics.insert(
        id == profile.default_metric ? metrics.begin() : metrics.end(),
        {profile.metrics[id].name, profile.metrics[id].unit, profile.total(id).to_double()});
  }
  return metrics;
}

std::vector<Function> Profile::functions(const std::string& metric) const {
  const flamekit::Profile& loaded = content_->loaded.profile;
  const auto split =
      has_places_in_names(loaded) ? std::optional(with_places_split(loaded, {})) : std::nullopt;
  const flamekit::Profile& profile = split ? *split : loaded;
  const MetricId chosen = with_public_errors([&] { return choose_metric(profile, {metric}); });
  const FunctionTable table(profile, WeighedStacks(profile, chosen));
  std::vector<Function> functions;
  for (const auto& [name, frame, self, total] : table.functions) {
    if (self.is_zero() && total.is_zero()) continue;
    functions.push_back({std::string(name), self.weight.to_double(), total.weight.to_double()});
  }
  std::ranges::stable_sort(functions, std::greater(), &Function::self);
  return functions;
}

Profile Profile::filtered(const Filter& filter) const {
  return with_public_errors([&] {
    LoadOptions options = load_options({});
    LoadedProfile copy = copy_of(content_->loaded, options.needs);
    options.filters = filters_of(filter);
    filter_profile(copy, options);
    return Profile(std::make_shared<Content>(Content{std::move(copy)}));
  });
}

std::vector<Message> Profile::write(const std::string& path, const WriteOptions& options) const {
  return with_public_errors([&] {
    const OutputFormat& format = output_format_for_path(path);
    return write_copy(content_->loaded, format, options,
                      format.is_own_folder == nullptr
                          ? Output::open(path)
                          : Output(open_folder_sink(path, format.is_own_folder)));
  });
}

Rendering Profile::render(std::string_view format, const WriteOptions& options) const {
  return with_public_errors([&] {
    Rendering rendering;
    rendering.messages = write_copy(content_->loaded, output_format_named(format), options,
                                    Output::to_string(rendering.bytes));
    return rendering;
  });
}

}  // namespace flamekit::api
