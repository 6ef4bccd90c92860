#include "pipeline/merge_inputs.h"

#include <algorithm>
#include <deque>
#include <future>
#include <mutex>
#include <span>

#include "formats/traces/ctf/reader.h"
#include "model/merge.h"
#include "pipeline/metric_agreement.h"

namespace flamekit {
namespace {

using Paths = std::span<const std::string>;

// Up to this many inputs are read in turn, each by a reader that has all the cores.
constexpr size_t kFewInputs = 16;

// A thread merges a batch of inputs by itself, so that the last merge, which is serial, is small.
// Batches shrink toward the end, so that no core waits long for another's last one. Merging keeps
// the order of first appearance, so the result does not depend on where they are cut.
size_t batch_size(size_t inputs_left, unsigned threads) {
  constexpr size_t kMostInputs = 32;
  return std::clamp<size_t>(inputs_left / (size_t{2} * threads), 1, kMostInputs);
}

class Merger {
 public:
  explicit Merger(Needs needs) : profile_(needs) {}

  void add(const LoadedProfile& part) {
    origins_.insert(origins_.end(), part.origins.begin(), part.origins.end());
    diagnostics_.append(part.diagnostics);
    if (!part.profile.is_empty()) merge_into(profile_, part.profile);
  }

  void add(Paths paths, const LoadOptions& options, PathReader read,
           const MetricAgreement& agreement) {
    for (const std::string& path : paths) {
      LoadedProfile part = read(path, options);
      if (!part.profile.is_empty()) agreement.align(part);
      add(part);
    }
  }

  LoadedProfile finish() && {
    return {std::move(profile_).finish(), std::move(origins_), std::move(diagnostics_)};
  }

 private:
  ProfileBuilder profile_;
  std::vector<Origin> origins_;
  Diagnostics diagnostics_;
};

LoadOptions for_one_of_many_threads(LoadOptions options, std::mutex& progress_mutex) {
  options.read.threads = 1;
  if (options.progress) {
    options.progress = [&progress_mutex, show = options.progress](auto... progress) {
      const std::lock_guard lock(progress_mutex);
      show(progress...);
    };
  }
  return options;
}

void add_in_batches(Merger& merged, Paths paths, const LoadOptions& options, PathReader read,
                    const MetricAgreement& agreement) {
  std::mutex progress_mutex;
  const LoadOptions batch_options = for_one_of_many_threads(options, progress_mutex);
  const auto merge_batch = [&](Paths batch) {
    Merger part(options.reading_needs());
    part.add(batch, batch_options, read, agreement);
    return std::move(part).finish();
  };

  std::deque<std::future<LoadedProfile>> running;
  const auto start_batches = [&] {
    while (!paths.empty() && running.size() < options.read.threads) {
      const Paths batch = paths.first(batch_size(paths.size(), options.read.threads));
      paths = paths.subspan(batch.size());
      running.push_back(std::async(merge_batch, batch));
    }
  };
  for (start_batches(); !running.empty();) {
    const LoadedProfile part = running.front().get();
    running.pop_front();
    start_batches();
    merged.add(part);
  }
}

}  // namespace

LoadedProfile merge_inputs(const std::vector<std::string>& paths, const LoadOptions& options,
                           PathReader read) {
  Merger merged(options.reading_needs());
  Paths rest = paths;
  std::optional<MetricAgreement> agreement;
  for (; !rest.empty() && !agreement; rest = rest.subspan(1)) {
    const LoadedProfile first = read(rest.front(), options);
    if (!first.profile.is_empty()) agreement.emplace(first, options.metric);
    merged.add(first);
  }
  if (rest.size() > kFewInputs && options.read.threads > 1 &&
      std::ranges::none_of(rest, ctf::may_name_traces)) {
    add_in_batches(merged, rest, options, read, *agreement);
  } else if (!rest.empty()) {
    merged.add(rest, options, read, *agreement);
  }
  return std::move(merged).finish();
}

}  // namespace flamekit
