#include "formats/traces/chrome_trace/sample_writer.h"

#include <fmt/format.h>

#include <utility>

#include "formats/runtimes/v8/cpu_profile.h"

namespace flamekit::chrome_trace {
namespace {

// Perfetto takes only whole ones here.
int64_t whole_microseconds(Nanoseconds time) { return time / 1000; }

}  // namespace

JsonWriter SampleWriter::begin_event(std::string_view phase, std::string_view name,
                                     const Lane& lane) const {
  JsonWriter json;
  json.begin_object().key("ph").string(phase).key("name").string(name);
  json.key("pid").integer(lane.pid).key("tid").integer(lane.tid).key("ts").integer(now_);
  json.key("cat").string("disabled-by-default-v8.cpu_profiler");
  return json;
}

JsonWriter SampleWriter::begin_part(std::string_view name, const Lane& lane) const {
  JsonWriter json = begin_event("P", name, lane);
  json.key("id").string(fmt::format("{:#x}", profiles_));
  json.key("args").begin_object().key("data").begin_object();
  return json;
}

// It gives no file, since each node would have to repeat that, which can double the size.
StackId SampleWriter::add_node(StackId parent, const FrameInfo& frame) {
  new_nodes_.begin_object().key("id").integer(++nodes_);
  if (parent != kEmptyStack) new_nodes_.key("parent").integer(index_of(parent));
  new_nodes_.key("callFrame").begin_object().key("functionName").string(frame.name);
  new_nodes_.end_object().end_object();
  return id_at<StackId>(nodes_);
}

void SampleWriter::add_sample(StackId node, Nanoseconds time, Nanoseconds duration) {
  const int64_t before = std::exchange(now_, whole_microseconds(time));
  samples_.push_back({node, now_ - before, duration});
}

void SampleWriter::write_chunk(const Lane& lane) {
  JsonWriter json = begin_part("ProfileChunk", lane);
  const auto write_column = [&](std::string_view key, auto value_of) {
    json.key(key).begin_array();
    for (const Sample& sample : samples_) json.integer(std::invoke(value_of, sample));
    json.end_array();
  };
  json.key("cpuProfile").begin_object();
  json.key("nodes").begin_array().literal(std::exchange(new_nodes_, {}).text()).end_array();
  write_column("samples", [](const Sample& sample) { return index_of(sample.node); });
  json.end_object();
  write_column("timeDeltas", &Sample::microseconds_before);
  write_column(v8::kDurationsKey, &Sample::duration);
  end_event_(json.end_object().end_object());
  samples_.clear();
}

void SampleWriter::write(const Lane& lane) {
  constexpr size_t kChunkBytes = size_t{256} * 1024;
  constexpr size_t kSampleBytes = 16;
  if (lane.samples.empty()) return;
  ++profiles_;
  nodes_ = 0;
  now_ = whole_microseconds(lane.samples.front().start);
  // DevTools draws no samples on a thread that has no event of its own.
  JsonWriter mark = begin_event("I", "CpuProfiler::StartProfiling", lane);
  end_event_(mark.key("s").string("t"));
  JsonWriter start = begin_part("Profile", lane);
  end_event_(start.key("startTime").integer(now_).end_object().end_object());

  const StackId root = add_node(kEmptyStack, {.name = "(root)"});
  const StackId idle = add_node(root, {.name = "(idle)"});
  node_ids_.restart(root);
  for (auto sample = lane.samples.begin(); sample != lane.samples.end(); ++sample) {
    const StackId node = node_ids_.map(sample->stack, [&](StackId parent, FrameId frame) {
      return add_node(parent, describe(profile_, frame));
    });
    add_sample(node, sample->start, sample->end - sample->start);
    // To a viewer, a sample lasts until the next.
    const bool is_last = sample + 1 == lane.samples.end();
    if (is_last || sample[1].start != sample->end) add_sample(idle, sample->end, 0);
    if (is_last || new_nodes_.text().size() + kSampleBytes * samples_.size() > kChunkBytes) {
      write_chunk(lane);
    }
  }
}

}  // namespace flamekit::chrome_trace
