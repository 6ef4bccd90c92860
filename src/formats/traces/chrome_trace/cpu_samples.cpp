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
  V8Profile*& known = chunked_profiles_[{event.pid.number, std::string(event.rare->id)}];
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
    JsonStream json(event.read_args());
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
  EventParser parser;
  std::string_view name;
  std::string_view category;
  std::string_view parent;
  json.object([&](std::string_view key) {
    if (key == "name") {
      name = parser.read_text(json);
    } else if (key == "category") {
      category = parser.read_text(json);
    } else if (key == "parent") {
      parent = parser.read_id(json);
    }
  });
  if (id.empty()) json.fail("a stack frame has no id");
  const v8::NodeId node = frame_node(id);
  frames_.define(node, context_.profile.frame({.name = name, .module = category}));
  frames_.link(frame_node(parent), node);
}

StackId CpuSamples::listed_stack(const Event& event) {
  StackId stack = kEmptyStack;
  if (event.rare->stack.empty()) return stack;
  ProfileBuilder& profile = context_.profile;
  JsonReader json(event.rare->stack, event.offset);
  json.array([&] {
    const std::string_view name = read_scalar(json);
    stack = profile.stack(stack, profile.frame({.name = name.empty() ? kUnknownName : name}));
  });
  return stack;
}

void CpuSamples::add_sample(const Event& event, TrackId track) {
  const FrameSample sample{event.time, frame_node(event.rare->stack_frame), listed_stack(event),
                           Weight::parse(event.rare->weight).value_or(Weight(1))};
  const auto [entry, is_new] = events_.try_emplace(event_names_.intern(event.name));
  if (is_new) event_order_.push_back(entry->first);
  entry->second.has_weights |= sample.weight != Weight(1);
  entry->second.samples[track].push_back(sample);
}

// Returns the metric that stands for the event.
MetricId CpuSamples::add_samples(StringId event, const std::string& prefix) {
  ProfileBuilder& profile = context_.profile;
  const auto stack_of = [&](const FrameSample& sample) {
    return sample.leaf == kNo<v8::NodeId> ? sample.listed : frames_.stack(sample.leaf);
  };
  const auto& [by_track, has_weights] = events_[event];
  const MetricId main = has_weights ? profile.metric(prefix + "weight", units::kCount)
                                    : profile.metric(prefix + "sampled-time", units::kNanoseconds);
  profile.set_event(main, event_names_[event]);
  for (const auto& [track, samples] : by_track) {
    std::vector<v8::TimedStack> stacks;
    stacks.reserve(samples.size());
    for (const FrameSample& sample : samples) stacks.push_back({sample.time, stack_of(sample)});
    v8::add_sampled_time(profile, track, std::move(stacks), kNoTime, prefix);
    if (!has_weights) continue;
    const TableId table = profile.table({main});
    for (const FrameSample& sample : samples) {
      profile.add(table, {stack_of(sample), track, sample.time}, sample.weight);
    }
  }
  return main;
}

// Returns true if they have samples.
bool CpuSamples::add_v8_profiles() {
  const size_t metrics_before = context_.profile.profile().metrics.size();
  // A page may profile itself during the recording, and its time must count once.
  std::vector<V8Profile*> by_start;
  by_start.reserve(v8_profiles_.size());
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
  return context_.profile.profile().metrics.size() > metrics_before;
}

void CpuSamples::finish() {
  std::optional<MetricId> first;
  if (add_v8_profiles()) first = context_.profile.profile().default_metric;
  for (const StringId event : event_order_) {
    const std::string name(event_names_[event].empty() ? "unnamed" : event_names_[event]);
    const MetricId metric = add_samples(event, first ? name + "/" : "");
    first = first.value_or(metric);
  }
  if (first) context_.profile.set_default_metric(*first);
}

}  // namespace flamekit::chrome_trace
