#include <algorithm>

#include "analysis/function_table.h"
#include "api/content.h"
#include "api/options.h"
#include "api/results.h"
#include "api/writing.h"
#include "base/release.h"

namespace flamekit::api {
namespace {

Subject copy_of(const auto& content) {
  return [&content](const OutputFormat& format, flamekit::WriteOptions& options) {
    return content.copy(needs_of(format, options));
  };
}

}  // namespace

std::string_view version() { return release_number(); }

Profile Profile::read(const std::vector<std::string>& paths, const ReadOptions& options) {
  if (paths.empty()) throw Error("no input; name a profile");
  return with_public_errors([&] {
    const LoadOptions load = load_options(options);
    return Profile(std::make_shared<Content>(load_profile(paths, load), load.names));
  });
}

Profile Profile::parse(std::string bytes, const ReadOptions& options) {
  return with_public_errors([&] {
    const LoadOptions load = load_options(options);
    Input input = Input::from_bytes(std::move(bytes), "profile", load.limits);
    return Profile(std::make_shared<Content>(load_profile(input, load), load.names));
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

Profile::Weight Profile::total(const std::string& metric) const {
  const flamekit::Profile& profile = content_->loaded.profile;
  return with_public_errors(
      [&] { return to_public(profile.total(choose_metric(profile, {metric}))); });
}

std::vector<Profile::Cost> Profile::costs(const std::string& metric) const {
  const flamekit::Profile& profile = content_->shown();
  const MetricId chosen = with_public_errors([&] { return choose_metric(profile, {metric}); });
  const FunctionTable table(profile, WeighedStacks(profile, chosen));
  std::vector<Cost> costs;
  for (const auto& [name, frame, self, total] : table.functions) {
    if (self.is_zero() && total.is_zero()) continue;
    costs.push_back({std::string(name), to_public(self.weight), to_public(total.weight)});
  }
  std::ranges::stable_sort(costs, std::greater(), &Cost::self);
  return costs;
}

std::vector<Function> Profile::functions(const std::string& metric) const {
  std::vector<Function> functions;
  for (auto& [name, self, total] : costs(metric))
    functions.push_back({std::move(name), self.to_double(), total.to_double()});
  return functions;
}

Profile Profile::filtered(const Filter& filter) const {
  return with_public_errors(
      [&] { return Profile(content_->filtered(filters_of(filter), /*keeps_spans_whole=*/false)); });
}

std::vector<Message> Profile::write(const std::string& path, const WriteOptions& options) const {
  return write_to_path(copy_of(*content_), path, options);
}

Rendering Profile::render(std::string_view format, const WriteOptions& options) const {
  return write_to_string(copy_of(*content_), format, options);
}

}  // namespace flamekit::api
