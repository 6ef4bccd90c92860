#include "api/content.h"

#include "analysis/span_table.h"
#include "api/options.h"
#include "model/merge.h"
#include "pipeline/filtering.h"
#include "pipeline/naming/script_places.h"

namespace flamekit::api {

bool Profile::Content::has_places_to_split() const {
  return !has_raw_names && has_places_in_names(loaded.profile);
}

const flamekit::Profile& Profile::Content::shown() const {
  std::call_once(is_split_, [this] {
    if (has_places_to_split()) split_ = with_places_split(loaded.profile, load_options({}).needs);
  });
  return split_ ? *split_ : loaded.profile;
}

LoadedProfile Profile::Content::copy(Needs needs) const {
  const bool splits = !needs.places_in_names && has_places_to_split();
  return {(splits ? with_places_split : copy_profile)(loaded.profile, needs), loaded.origins,
          loaded.diagnostics, loaded.unfiltered};
}

std::shared_ptr<const Profile::Content> Profile::Content::filtered(const Filters& filters,
                                                                   bool keeps_spans_whole) const {
  LoadOptions options = load_options({});
  options.filters = filters;
  options.needs.whole_spans = keeps_spans_whole;
  const auto result = std::make_shared<Content>(copy(options.named_needs()));
  result->loaded.unfiltered = {};
  filter_profile(result->loaded, options);
  // A comparison takes its shares of what there was before any filter.
  if (!loaded.unfiltered.empty()) result->loaded.unfiltered = loaded.unfiltered;

  const auto has_spans = [](const flamekit::Profile& profile) {
    return !span_metrics(profile).empty();
  };
  result->has_raw_names = has_raw_names;
  result->has_cut_spans =
      has_cut_spans || (has_spans(loaded.profile) && !has_spans(result->loaded.profile));
  return result;
}

std::shared_ptr<const Profile::Content> Profile::Content::listed(
    std::shared_ptr<const Content> content, const Filters& filters, bool lists_spans) {
  if (lists_spans && content->has_cut_spans) {
    throw Error(
        "a filter has cut the spans into stretches of self time; pass it to spans() or query() "
        "instead");
  }
  if (filters.is_empty()) return content;
  return content->filtered(filters, /*keeps_spans_whole=*/true);
}

}  // namespace flamekit::api
