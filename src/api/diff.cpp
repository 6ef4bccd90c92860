#include "render/reports/diff.h"

#include <fmt/format.h>

#include "analysis/diff/verdict.h"
#include "api/content.h"
#include "api/options.h"
#include "api/results.h"
#include "api/writing.h"
#include "pipeline/compare.h"

namespace flamekit::api {
namespace {

Profile::Diff::Change public_change(const Change& change) {
  return {to_public(change.before), to_public(change.after), change.is_noise};
}

Subject difference_in(const LoadedComparison& loaded) {
  return [&loaded](const OutputFormat&, flamekit::WriteOptions& options) {
    LoadedProfile difference = as_profile(loaded, options.view.root);
    options.view.metric.clear();
    options.view.root = difference.profile.default_root;
    options.folding.keeps_baseline = true;
    return difference;
  };
}

}  // namespace

struct Profile::Diff::Content {
  explicit Content(LoadedComparison from) : loaded(std::move(from)) {}

  LoadedComparison loaded;
};

Profile::Diff Profile::diff(const std::vector<Profile>& before, const std::vector<Profile>& after) {
  return diff(before, after, {});
}

Profile::Diff Profile::diff(const std::vector<Profile>& before, const std::vector<Profile>& after,
                            const DiffOptions& options) {
  if (before.empty() || after.empty())
    throw Error("a diff takes at least one profile on each side");
  const auto runs_of = [](const std::vector<Profile>& side, const char* name_if_built) {
    std::vector<LoadedProfile> runs;
    for (const Profile& profile : side) {
      std::string& name = runs.emplace_back(profile.content_->copy({})).origins.front().name;
      if (name.empty()) name = name_if_built;
    }
    return runs;
  };
  return Diff(with_public_errors([&] {
    return std::make_shared<Diff::Content>(compare_profiles(
        runs_of(before, "before"), runs_of(after, "after"), options.metric, options.normalize));
  }));
}

Profile::Diff Profile::diff_times(const std::string& base, const Filter& filter) const {
  return diff_times(base, filter, {});
}

Profile::Diff Profile::diff_times(const std::string& base, const Filter& filter,
                                  const DiffOptions& options) const {
  if (filter.time.empty()) throw Error("the filter has no time; set the range to compare with");
  return Diff(with_public_errors([&] {
    const LoadOptions load{.filters = filters_of(filter), .metric = options.metric};
    const LoadedProfile whole = content_->copy(load.named_needs());
    return std::make_shared<Diff::Content>(
        compare_ranges(whole, Interval::parse(base, "base"), load, options.normalize));
  }));
}

std::string Profile::Diff::metric() const { return content_->loaded.comparison.metric().name; }
std::string Profile::Diff::unit() const { return content_->loaded.comparison.metric().unit; }

std::vector<Message> Profile::Diff::messages() const {
  return messages_of(content_->loaded.diagnostics.entries());
}

bool Profile::Diff::judges_noise() const {
  return content_->loaded.comparison.noise().basis() != NoiseBasis::none;
}

bool Profile::Diff::may_be_drift(const Change& change) const {
  return !change.is_noise && content_->loaded.comparison.could_drift(change.before.to_double(),
                                                                     change.after.to_double());
}

Profile::Diff::Change Profile::Diff::overall() const {
  return public_change(content_->loaded.comparison.overall());
}

bool Profile::Diff::has_grown_by_more_than(double fraction) const {
  return flamekit::has_grown_by_more_than(content_->loaded.comparison.overall(), fraction);
}

std::vector<Profile::Diff::FunctionChange> Profile::Diff::functions() const {
  std::vector<FunctionChange> functions;
  for (const auto* function : by_importance(content_->loaded.comparison)) {
    functions.push_back({std::string(function->name), public_change(function->self),
                         public_change(function->total), std::string(verdict_of(*function))});
  }
  return functions;
}

std::string Profile::Diff::table(std::string_view style, size_t rows) const {
  const LoadedComparison& loaded = content_->loaded;
  const Report report =
      diff_report({loaded.comparison, loaded.title, loaded.remarks}, rows == 0 ? SIZE_MAX : rows);
  if (style == "text") return as_text(report, {});
  if (style == "markdown") return as_markdown(report);
  if (style == "json") return as_json(report);
  if (style == "csv") return as_csv(report);
  throw Error(fmt::format("unknown style '{}'; use one of: text, markdown, json, csv", style));
}

std::vector<Message> Profile::Diff::write(const std::string& path,
                                          const WriteOptions& options) const {
  return write_to_path(difference_in(content_->loaded), path, options);
}

Rendering Profile::Diff::render(std::string_view format, const WriteOptions& options) const {
  return write_to_string(difference_in(content_->loaded), format, options);
}

}  // namespace flamekit::api
