#include "api/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "io/system.h"
#include "pipeline/words.h"

namespace flamekit::api {
namespace {

template <class Value>
std::optional<Value> choose(std::string_view field, const std::string& word,
                            const Words<Value>& words) {
  if (word.empty()) return std::nullopt;
  std::vector<std::string_view> known;
  for (const auto& [each, value] : words) {
    if (each == word) return value;
    known.push_back(each);
  }
  throw UsageError(fmt::format("{} takes one of {}, not '{}'", field, join(known, ", "), word));
}

template <class Parsed>
std::vector<Parsed> parse_each(const std::vector<std::string>& texts) {
  std::vector<Parsed> all;
  std::ranges::transform(texts, std::back_inserter(all), Parsed::parse);
  return all;
}

std::vector<Pattern> patterns(const std::vector<std::string>& texts) {
  return {texts.begin(), texts.end()};
}

std::optional<Interval> range(const std::string& text, std::string_view field) {
  return text.empty() ? std::nullopt : std::optional(Interval::parse(text, field));
}

}  // namespace

LoadOptions load_options(const ReadOptions& options) {
  LoadOptions load{.needs = Needs::everything(),
                   .metric = options.metric,
                   .strict = options.strict,
                   .explains = true};
  load.needs.places_in_names = true;
  load.needs.inputs = true;
  if (!options.format.empty()) load.format = &input_format_named(options.format);
  load.names = {choose("names", options.names, name_style_words()), options.mono_names};
  load.read.unit = options.unit;
  load.read.keeps_filler = load.names.style == NameStyle::raw;
  load.read.symbols = {options.symfs, options.kallsyms, options.debuginfod};
  load.read.threads = options.threads != 0 ? options.threads : available_cores();
  for (const std::string& assignment : options.limits) load.limits.set(assignment);
  return load;
}

Filters filters_of(const Filter& filter) {
  const bool never_freed = filter.freed == "never";
  return {.select = {.focus = patterns(filter.focus),
                     .ignore = patterns(filter.ignore),
                     .threads = patterns(filter.threads),
                     .processes = patterns(filter.processes),
                     .labels = parse_each<LabelFilter>(filter.labels),
                     .no_idle = filter.no_idle,
                     .time = range(filter.time, "time"),
                     .born = range(filter.born, "born"),
                     .freed = never_freed ? std::nullopt : range(filter.freed, "freed"),
                     .lived = range(filter.lived, "lived"),
                     .never_freed = never_freed},
          .edit = {.hide = patterns(filter.hide),
                   .show_from = patterns(filter.show_from),
                   .prune_from = patterns(filter.prune_from),
                   .renamings = parse_each<Renaming>(filter.rename),
                   .collapse_recursion = filter.collapse_recursion,
                   .no_inline = filter.no_inline,
                   .no_kernel = filter.no_kernel,
                   .merge_pools = filter.merge_pools,
                   .root_label = filter.root_label,
                   .granularity = choose("granularity", filter.granularity, granularity_words())}};
}

ViewOptions view_of(const Profile::TreeOptions& options) {
  return {options.metric, choose("by", options.by, root_words()), options.reverse, options.zoom};
}

}  // namespace flamekit::api
