#include "formats/traces/chrome_trace/cpu_samples.h"

namespace flamekit::chrome_trace {
namespace {

constexpr Reason kSecondProfile{Severity::note, "second-cpu-profile",
                                "passed over a CPU profile of a thread that another one covers",
                                ""};

}  // namespace

bool CpuSamples::holds_v8_profile(const Event& event) {
  if (event.phase == 'P') return event.name == "Profile" || event.name == "ProfileChunk";
  return event.name == "CpuProfile" && event.args.find("\"cpuProfile\"") != std::string_view::npos;
}

CpuSamples::V8Profile& CpuSamples::profile_of(const Event& event, TrackId track) {
  const auto add = [&]() -> V8Profile& {
    return v8_profiles_.emplace_back(V8Profile{v8::CpuProfile(context_), track});
  };
  if (event.phase != 'P') return add();
  V8Profile*& known = chunked_profiles_[{event.pid.number, std::string(event.id)}];
  if (known == nullptr) known = &add();
  return *known;
}

void CpuSamples::add_v8_profile(const Event& event, TrackId track) {
  V8Profile& target = profile_of(event, track);
  target.first = std::min(target.first, event.time);
  target.last = std::max(target.last, event.time);
  if (event.name == "Profile") {
    target.track = track;  // chunks come from the profiler's own thread
    target.profile.start_at(event.time);
  }
  context_.salvage([&] {
    JsonReader json = event.read_args();
    json.object([&](std::string_view key) {
      if (key == "data") target.profile.read_part(json, event.time);
    });
  });
}

v8::NodeId CpuSamples::frame_node(std::string_view key) {
  return key.empty() ? kNo<v8::NodeId> : frames_.node(index_of(frame_keys_.intern(key)));
}

void CpuSamples::read_stack_frame(JsonReader& json) {
  const std::string id(json.key());
  std::string name;
  std::string category;
  std::string parent;
  json.object([&](std::string_view key) {
    if (key == "name") {
      name = read_scalar(json);
    } else if (key == "category") {
      category = read_scalar(json);
    } else if (key == "parent") {
      parent = read_scalar(json);
    }
  });
  if (id.empty()) json.fail("a stack frame has no id");
  const v8::NodeId node = frame_node(id);
  frames_.define(node, context_.profile.frame({.name = name, .module = category}));
  frames_.link(frame_node(parent), node);
}

void CpuSamples::add_sample(const Event& event, TrackId track) {
  const Weight weight = Weight::parse(event.weight).value_or(Weight(1));
  has_weights_ = has_weights_ || weight != Weight(1);
  frame_samples_[track].push_back({event.time, frame_node(event.stack_frame), weight});
}

void CpuSamples::add_frame_samples(TrackId track, const std::vector<FrameSample>& samples) {
  ProfileBuilder& profile = context_.profile;
  std::vector<v8::TimedStack> stacks;
  stacks.reserve(samples.size());
  for (const FrameSample& sample : samples) {
    stacks.push_back({sample.time, frames_.stack(sample.leaf)});
  }
  v8::add_sampled_time(profile, track, std::move(stacks));
  if (!has_weights_) return;

  const MetricId metric = profile.metric("weight", units::kCount);
  const TableId table = profile.table({metric});
  for (const FrameSample& sample : samples) {
    profile.add(table, {frames_.stack(sample.leaf), track, sample.time}, sample.weight);
  }
  profile.set_default_metric(metric);
}

void CpuSamples::finish() {
  // A page may profile itself during the recording, and its time must count once.
  std::vector<V8Profile*> by_start;
  for (V8Profile& each : v8_profiles_) by_start.push_back(&each);
  std::ranges::stable_sort(by_start, {}, &V8Profile::first);
  std::map<TrackId, Nanoseconds> covered_until;
  for (V8Profile* each : by_start) {
    Nanoseconds& until = covered_until.try_emplace(each->track, kNoTime).first->second;
    if (each->first < until) {
      context_.diagnostics.report(kSecondProfile);
      continue;
    }
    until = each->last;
    each->profile.finish(each->track);
  }
  for (const auto& [track, samples] : frame_samples_) add_frame_samples(track, samples);
}

}  // namespace flamekit::chrome_trace
