#include "analysis/diff/difference.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/roots.h"
#include "model/stack_mapper.h"

namespace flamekit {
namespace {

// The names at the foot of a run's flame graph.
void add_root_names(const Run& run, std::set<std::string>& names) {
  const Profile& profile = run.profile;
  const RootNamer namer = root_namer(profile, profile.default_root);
  for (const TrackId track : ids_of(profile.tracks)) names.insert(namer(track).value_or(""));
  for (const StackId stack : ids_of(profile.stacks)) {
    if (profile.default_root == RootBy::none && stack != kEmptyStack &&
        profile.stacks.parent(stack) == kEmptyStack) {
      names.emplace(profile.name_of(profile.stacks.frame(stack)));
    }
  }
  names.erase("");
}

// Under roots such as `old` and `new`, every path would be gone or new.
bool share_a_root(const std::vector<Run>& runs) {
  std::set<std::string> before;
  std::set<std::string> after;
  for (const Run& run : runs) add_root_names(run, run.is_after ? after : before);
  return std::ranges::any_of(before, [&](const std::string& name) { return after.contains(name); });
}

class DifferenceBuilder {
 public:
  explicit DifferenceBuilder(const Comparison& comparison)
      : comparison_(comparison),
        after_(target_.metric("after", comparison.metric().unit)),
        before_(target_.metric("before", comparison.metric().unit)),
        runs_(comparison.runs().size()) {
    target_.set_baseline(after_, before_);
  }

  void add(size_t index, std::optional<RootBy> root) {
    const Run& run = comparison_.runs()[index];
    const Profile& profile = run.profile;
    IdVector<FrameId, FrameId> frames;
    for (const FrameId id : ids_of(profile.frames)) {
      const FrameInfo info = describe(profile, id);
      const MatchedFunctions& matched = comparison_.matched();
      frames.add(frame({.name = matched.name_of(matched.groups[index][id]),
                        .module = info.module,
                        .kind = info.kind}));
    }
    const RootNamer namer = root_namer(profile, root.value_or(profile.default_root));
    IdVector<TrackId, TrackId> tracks;
    for (const TrackId track : ids_of(profile.tracks)) {
      const std::string name = namer(track).value_or("");
      tracks.add(target_.thread({.name = name}));
      if (!name.empty()) target_.set_default_root(RootBy::name);
    }

    RunPaths& measured = runs_[index] = {comparison_.scales()[index]};
    const TableId table = target_.table({after_, before_});
    StackMapper mapper(profile.stacks);
    const auto step = [&](StackId parent, FrameId id) {
      const bool is_thread = parent == kEmptyStack && comparison_.stands_for_thread(profile, id);
      return is_thread ? parent : target_.stack(parent, frames[id]);
    };
    const LargeIdVector<StackId, TrackId> root_tracks = tracks_of_roots(profile, root);
    const std::optional<MetricId> count = sample_count_of(profile, run.metric);
    for (const SampleTable& source : profile.tables) {
      const LargeVector<Weight>* column = source.column(run.metric);
      const LargeVector<Weight>* counts = count ? source.column(*count) : nullptr;
      for (size_t row = 0; column != nullptr && row < source.size(); ++row) {
        const TrackId of_root = root_tracks[source.stacks[row]];
        const Sample sample{mapper.map(source.stacks[row], step),
                            of_root != TrackId{} ? of_root : tracks[source.tracks[row]]};
        const Cost cost{(*column)[row], counts != nullptr ? (*counts)[row] : Weight()};
        Weight weights[2];
        weights[run.is_after ? 0 : 1] = comparison_.contribution(index, cost.weight);
        target_.add(table, sample, weights);
        measured.paths.push_back({sample.track, sample.stack, cost});
      }
    }
  }

  Difference finish() && { return {std::move(target_).finish(), std::move(runs_)}; }

 private:
  // A root frame that stands for a thread becomes its track, to meet that of the other side.
  LargeIdVector<StackId, TrackId> tracks_of_roots(const Profile& profile,
                                                  std::optional<RootBy> root) {
    LargeIdVector<StackId, TrackId> tracks(profile.stacks.size());
    for (const StackId stack : ids_of(profile.stacks)) {
      if (stack == kEmptyStack || root == RootBy::none) continue;
      const StackId parent = profile.stacks.parent(stack);
      const FrameId id = profile.stacks.frame(stack);
      tracks[stack] = tracks[parent];
      if (parent != kEmptyStack || !comparison_.stands_for_thread(profile, id)) continue;
      tracks[stack] = target_.thread({.name = profile.name_of(id)});
      target_.set_default_root(RootBy::name);
    }
    return tracks;
  }

  // A function is one frame, although its module's path or its inlining differs between builds.
  FrameId frame(const FrameInfo& info) {
    const auto known = frames_.find(info.name);
    return known != frames_.end() ? known->second
                                  : frames_[std::string(info.name)] = target_.frame(info);
  }

  const Comparison& comparison_;
  ProfileBuilder target_;
  MetricId after_;
  MetricId before_;
  std::vector<RunPaths> runs_;
  HashMap<std::string, FrameId> frames_;
};

}  // namespace

Difference difference_of(const Comparison& comparison, std::optional<RootBy> root) {
  const std::vector<Run>& runs = comparison.runs();
  const auto has_roots = [](const Run& run) { return run.profile.default_root != RootBy::none; };
  if (!root && std::ranges::any_of(runs, has_roots) && !share_a_root(runs)) root = RootBy::none;
  DifferenceBuilder builder(comparison);
  for (size_t run = runs.size(); run-- > 0;) builder.add(run, root);
  return std::move(builder).finish();
}

FrameNoise::FrameNoise(const Comparison& comparison, std::vector<RunPaths> runs)
    : model_(comparison.noise()),
      runs_(std::move(runs)),
      is_by_share_(comparison.is_normalized()),
      is_whole_steady_(comparison.overall().is_noise) {
  for (const FunctionChange& function : comparison.functions()) {
    const Change& total = function.total;
    if (total.is_noise) {
      steady_.emplace(function.name, share(total.after, total.before));
    } else if (model_.basis() == NoiseBasis::pairs) {
      changed_.emplace(function.name, total.amount().to_double());
    }
  }
}

bool FrameNoise::is_noise(std::string_view function, Weight before, Weight after) const {
  if (function.empty()) return is_whole_steady_;
  const double old = before.to_double();
  const double now = after.to_double();
  const double sampling = model_.sampling_deviation(old, now);
  // Pairs show smaller changes than counts of samples can.
  constexpr double kTellingPart = 0.25;
  const auto changed = changed_.find(function);
  if (changed != changed_.end() && (now - old) / changed->second >= kTellingPart) return false;

  const auto steady = steady_.find(function);
  if (steady == steady_.end()) return std::abs(now - old) < 2 * sampling;

  // Nothing else vouches for this path, and a picture has thousands: among 4,000, chance gives so
  // large a change in 3% of pictures. It must stand out from its function's own change too.
  constexpr double kDeviationsOfAMove = 4.5;
  const double drift = std::sqrt(model_.drift_variance()) * (old + now) / 2;
  const double moved = std::min(std::abs(now - old), std::abs(now - old * steady->second));
  const bool is_on_one_side = steady->second == 0;
  return is_on_one_side || moved <= kDeviationsOfAMove * std::hypot(sampling, drift);
}

}  // namespace flamekit
