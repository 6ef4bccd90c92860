#include "pipeline/merge_inputs.h"

#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <numeric>
#include <span>
#include <utility>

#include "base/error.h"
#include "formats/traces/ctf/reader.h"
#include "model/merge.h"
#include "pipeline/metric_names.h"
#include "pipeline/zipped_input.h"

namespace flamekit {
namespace {

using Paths = std::span<const std::string>;

// Up to this many inputs are read in turn, each by a reader that has all the cores.
constexpr size_t kFewInputs = 17;

// A thread merges a batch of inputs by itself, so that the last merge, which is serial, is small.
// Batches shrink toward the end, so that no core waits long for another's last one. Merging keeps
// the order of first appearance, so the result does not depend on where they are cut.
size_t batch_size(size_t inputs_left, unsigned threads) {
  constexpr size_t kMostInputs = 32;
  return std::clamp<size_t>(inputs_left / (size_t{2} * threads), 1, kMostInputs);
}

// Which metrics are added up is known only when all inputs have been seen. Until then, there is a
// sum for each kind of input. Most merges have one kind.
class Merger {
 public:
  explicit Merger(const LoadOptions& options) : options_(options) {}

  void add(Paths paths, PathReader read) {
    for (const std::string& path : paths) {
      const LoadedProfile input = read(path, options_);
      origins_.push_back(input.origins.front());
      diagnostics_.append(input.diagnostics);
      if (input.profile.is_empty()) continue;
      add_to_sum(agreement_key(input, options_.metric), input.origins.front(), input.profile);
    }
  }

  void add(const Merger& later) {
    origins_.insert(origins_.end(), later.origins_.begin(), later.origins_.end());
    diagnostics_.append(later.diagnostics_);
    for (const auto& [key, sum] : later.sums_) add_to_sum(key, sum.first, sum.builder.profile());
  }

  LoadedProfile finish() && {
    std::vector<LoadedProfile> kinds;
    kinds.reserve(sums_.size());
    for (auto& [key, sum] : sums_) kinds.push_back({std::move(sum.builder).finish(), {sum.first}});
    Profile merged = kinds.size() == 1 ? std::move(kinds.front().profile) : add_up(kinds);
    diagnostics_.weigh_against(merged);
    return {std::move(merged), std::move(origins_), std::move(diagnostics_)};
  }

 private:
  struct Sum {
    Sum(Origin first_in, Needs needs) : first(std::move(first_in)), builder(needs) {}

    Origin first;
    ProfileBuilder builder;
  };

  void add_to_sum(const std::string& key, const Origin& origin, const Profile& profile) {
    Sum& sum = sums_.try_emplace(key, origin, options_.reading_needs()).first->second;
    merge_into(sum.builder, profile);
  }

  Profile add_up(std::span<LoadedProfile> kinds) {
    ProfileBuilder merged(options_.reading_needs());
    if (kinds.empty()) return std::move(merged).finish();
    const std::optional<Agreement> agreement = agree_on_metric(kinds, options_.metric);
    if (!agreement) {
      throw Error("cannot merge inputs that measure different things: " +
                  describe_disagreement(kinds, options_.metric));
    }
    report_agreement(kinds, *agreement, options_.metric, diagnostics_);
    align_metrics(kinds, *agreement);
    for (LoadedProfile& kind : kinds) merge_into(merged, std::exchange(kind.profile, {}));
    // --metric may have named the event, which not every input need know.
    if (!options_.metric.empty() && agreement->shared.event == options_.metric) {
      merged.set_event(merged.profile().default_metric, options_.metric);
    }
    return std::move(merged).finish();
  }

  const LoadOptions& options_;
  std::map<std::string, Sum> sums_;
  std::vector<Origin> origins_;
  Diagnostics diagnostics_;
};

LoadOptions for_one_of_many_threads(LoadOptions options, std::mutex& progress_mutex) {
  options.read.threads = 1;
  if (options.progress) {
    options.progress = [&progress_mutex, show = options.progress](auto... progress) {
      const std::scoped_lock lock(progress_mutex);
      show(progress...);
    };
  }
  return options;
}

void add_in_batches(Merger& merged, Paths paths, const LoadOptions& options, PathReader read) {
  std::mutex progress_mutex;
  const LoadOptions batch_options = for_one_of_many_threads(options, progress_mutex);
  const auto merge_batch = [&](Paths batch) {
    Merger part(batch_options);
    part.add(batch, read);
    return part;
  };

  std::deque<std::future<Merger>> running;
  const auto start_batches = [&] {
    while (!paths.empty() && running.size() < options.read.threads) {
      const Paths batch = paths.first(batch_size(paths.size(), options.read.threads));
      paths = paths.subspan(batch.size());
      running.push_back(std::async(merge_batch, batch));
    }
  };
  for (start_batches(); !running.empty();) {
    const Merger part = running.front().get();
    running.pop_front();
    start_batches();
    merged.add(part);
  }
}

}  // namespace

LoadedProfile merge_inputs(const std::vector<std::string>& paths, const LoadOptions& options,
                           PathReader read) {
  // Ids follow the order of reading, so one order gives the same bytes in every output.
  std::vector<size_t> order(paths.size());
  std::iota(order.begin(), order.end(), 0);
  if (!options.needs.input_order) {
    std::ranges::stable_sort(order, {}, [&](size_t i) { return std::string_view(paths[i]); });
  }
  std::vector<std::string> ordered;
  ordered.reserve(paths.size());
  for (const size_t i : order) ordered.push_back(paths[i]);

  Merger merger(options);
  if (paths.size() > kFewInputs && options.read.threads > 1 &&
      std::ranges::none_of(paths, ctf::may_name_traces) &&
      std::ranges::none_of(paths, is_zip_file)) {
    add_in_batches(merger, ordered, options, read);
  } else {
    merger.add(ordered, read);
  }
  LoadedProfile merged = std::move(merger).finish();
  const std::vector<Origin> as_read = merged.origins;
  for (size_t i = 0; i < order.size(); ++i) merged.origins[order[i]] = as_read[i];
  return merged;
}

}  // namespace flamekit
