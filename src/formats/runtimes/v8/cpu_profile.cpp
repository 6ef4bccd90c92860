#include "formats/runtimes/v8/cpu_profile.h"

#include <algorithm>
#include <utility>

#include "formats/shared/json/microseconds.h"

namespace flamekit::v8 {
namespace {

constexpr Reason kUntimedSamples{Severity::warning, "untimed-samples",
                                 "a CPU profile lacks the times of its samples",
                                 "they count only in the metric 'samples'"};

Nanoseconds read_time(JsonReader& json) {
  const Nanoseconds time = parse_microseconds(json.number());
  if (time == kNoTime) json.fail("a time is out of range");
  return time;
}

Nanoseconds clamp_time(Int128 time) {
  return static_cast<Nanoseconds>(std::clamp<Int128>(time, -INT64_MAX, INT64_MAX));
}

}  // namespace

void CpuProfile::read_part(JsonStream& json, Nanoseconds time) {
  Part& part = parts_.emplace_back(Part{time});
  json.object([&](std::string_view key) {
    if (key != "cpuProfile") return read_member(json, key, part);
    json.object([&](std::string_view inner_key) { read_member(json, inner_key, part); });
  });
}

void CpuProfile::read_member(JsonStream& json, std::string_view key, Part& part) {
  const auto read_list = [&](auto& list, auto read_element) {
    json.array([&](JsonReader& element) { list.push_back(read_element(element)); });
  };
  if (json.type() == JsonType::null) return;
  if (key == "nodes") {
    nodes_.read_list(json);
  } else if (key == "head") {
    nodes_.read_nested(json);
  } else if (key == "samples") {
    read_list(part.samples, [&](JsonReader& id) { return nodes_.tree().node(id.integer()); });
  } else if (key == "timeDeltas") {
    read_list(part.deltas, read_time);
  } else if (key == kDurationsKey) {
    read_list(part.durations, std::mem_fn(&JsonReader::integer));
  } else if (key == "timestamps") {
    read_timestamps(json, part);
  } else if (key == "lines") {
    read_list(part.lines,
              [](JsonReader& line) { return read_line_number(line, /*first_line=*/1); });
  } else if (key == "startTime") {
    start_ = json.read(read_time);
  } else if (key == "endTime") {
    end_ = json.read(read_time);
  }
}

void CpuProfile::read_timestamps(JsonStream& json, Part& part) {
  has_timestamps_ = true;
  Nanoseconds previous = 0;
  json.array([&](JsonReader& element) {
    const Nanoseconds time = read_time(element);
    part.deltas.push_back(clamp_time(Int128{time} - std::exchange(previous, time)));
  });
}

StackId CpuProfile::stack_of(const Part& part, size_t sample) {
  const StackId stack = nodes_.tree().stack(part.samples[sample]);
  if (sample >= part.lines.size() || part.lines[sample] == 0 || stack == kEmptyStack) return stack;
  ProfileBuilder& builder = context_.profile;
  const StackTable& stacks = builder.profile().stacks;
  FrameInfo leaf = describe(builder.profile(), stacks.frame(stack));
  leaf.line = part.lines[sample];
  return builder.stack(stacks.parent(stack), builder.frame(leaf));
}

void CpuProfile::add_timed_samples(TrackId track) {
  // The form with timestamps gives its start and end in whole seconds, which is of no use.
  Nanoseconds now = has_timestamps_ ? 0 : start_;
  Nanoseconds end = has_timestamps_ ? kNoTime : end_;
  if (now == kNoTime) now = parts_.front().time;
  if (start_in_trace_ != kNoTime) {
    if (end != kNoTime) end = clamp_time(Int128{end} - now + start_in_trace_);
    now = start_in_trace_;
  }

  std::vector<TimedStack> samples;
  for (const Part& part : parts_) {
    for (size_t i = 0; i < part.deltas.size(); ++i) {
      now = clamp_time(Int128{now} + part.deltas[i]);
      const Nanoseconds duration = i < part.durations.size() ? part.durations[i] : kNoTime;
      if (i < part.samples.size() && duration != 0) {
        samples.push_back({now, stack_of(part, i), duration});
      }
    }
    if (part.samples.size() < part.deltas.size()) end = kNoTime;  // later samples are missing
  }
  add_sampled_time(context_.profile, track, std::move(samples), end);
}

void CpuProfile::add_counts(TrackId track) {
  ProfileBuilder& profile = context_.profile;
  const TableId table = profile.table({sample_count_metric(profile)});
  for (const Part& part : parts_) {
    for (size_t i = 0; i < part.samples.size(); ++i) {
      profile.add(table, {stack_of(part, i), track}, Weight(1));
    }
  }
}

void CpuProfile::finish(TrackId track) {
  std::ranges::stable_sort(parts_, {}, &Part::time);
  const auto has_samples = [](const Part& part) { return !part.samples.empty(); };
  const auto is_timed = [](const Part& part) { return part.deltas.size() >= part.samples.size(); };
  if (std::ranges::none_of(parts_, has_samples)) {
    // Hit counts seldom agree with the samples, so they only stand in for them.
    ProfileBuilder& profile = context_.profile;
    nodes_.pass_on_weights([&](StackId stack, Weight hits) {
      profile.add(profile.table({sample_count_metric(profile)}), {stack, track}, hits);
    });
  } else if (std::ranges::all_of(parts_, is_timed)) {
    add_timed_samples(track);
  } else {
    context_.diagnostics.report(kUntimedSamples);
    add_counts(track);
  }
}

}  // namespace flamekit::v8
