#include "cli/exploring/live_profile.h"

#include "model/merge.h"
#include "model/stack_mapper.h"
#include "pipeline/filtering.h"

namespace flamekit::cli {
namespace {

constexpr Needs kNeedsOfSums{.files = true, .locations = true, .tags = true, .symbols = true};

void merge_since(ProfileBuilder& target, const Profile& source, Nanoseconds start) {
  if (source.is_empty()) return;
  ProfileCopier copier(target, source);
  StackMapper stacks(source.stacks);
  const auto step = [&](StackId parent, FrameId frame) {
    return target.stack(parent, copier.frame(frame));
  };
  copier.copy_rows([&](const SampleTable& table, size_t row) {
    return table.time_at(row) < start ? kNo<StackId> : stacks.map(table.stacks[row], step);
  });
}

}  // namespace

// A part cannot know when the run began or ends, and may lack any metric.
LiveProfile::LiveProfile(LoadOptions options)
    : options_(std::move(options)), settled_(kNeedsOfSums) {
  options_.needs = kNeedsOfSums;
  options_.needs.timeline = true;
  options_.metric = "";
  options_.strict = options_.explains = false;
  options_.read.threads = 1;
  Selection& select = options_.filters.select;
  select.time = select.born = select.freed = select.lived = std::nullopt;
}

void LiveProfile::add(Glimpse glimpse) {
  now_ = glimpse.time;
  const bool is_open = glimpse.kind == Glimpse::Kind::open_rows;
  if (is_open) open_ = Profile();
  while (!recent_.empty() &&
         recent_.front().time_range.value_or(TimeRange()).last < now_ - kRecentTime) {
    recent_.pop_front();
  }
  if (glimpse.content.empty()) return;
  Input input = Input::from_bytes(std::move(glimpse.content), "");
  LoadedProfile part = load_profile(input, options_);
  diagnostics_ = std::move(part.diagnostics);
  for (const Reason& of_one_part : {kFiltered, kNothingKept, kIdleFilter})
    diagnostics_.remove(of_one_part);
  if (!code_) code_ = part.code;
  default_metric_ = part.profile.metrics[part.profile.default_metric].name;
  if (const std::optional<TimeRange>& range = part.profile.time_range)
    first_time_ = std::min(first_time_.value_or(range->first), range->first);
  if (is_open) return void(open_ = std::move(part.profile));
  merge_since(settled_, part.profile, kNoTime);
  recent_.push_back(std::move(part.profile));
}

LoadedProfile LiveProfile::finish(ProfileBuilder& builder) const {
  if (const auto metric = builder.profile().find_metric(default_metric_))
    builder.set_default_metric(*metric);
  LoadedProfile loaded{.profile = std::move(builder).finish(), .diagnostics = diagnostics_};
  loaded.profile.details = loaded.profile.details - Details{Detail::times, Detail::lifetimes};
  loaded.code = code_;
  return loaded;
}

LoadedProfile LiveProfile::whole() const {
  ProfileBuilder all(kNeedsOfSums);
  merge_since(all, settled_.profile(), kNoTime);
  merge_since(all, open_, kNoTime);
  return finish(all);
}

LoadedProfile LiveProfile::recent() const {
  ProfileBuilder latest(kNeedsOfSums);
  for (const Profile& part : recent_) merge_since(latest, part, now_ - kRecentTime);
  merge_since(latest, open_, now_ - kRecentTime);
  return finish(latest);
}

Nanoseconds LiveProfile::start_of_recent() const {
  return std::max<Nanoseconds>(now_ - kRecentTime - first_time_.value_or(now_), 0);
}

}  // namespace flamekit::cli
