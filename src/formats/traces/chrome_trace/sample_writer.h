// Writes a lane's samples as V8 delivers a CPU profile in a trace, which most viewers read: a
// `Profile` event, and then chunks that each list the call tree's new nodes and some samples.
#pragma once

#include <functional>

#include "analysis/timeline.h"
#include "base/json_writer.h"
#include "model/describe.h"
#include "model/stack_mapper.h"

namespace flamekit::chrome_trace {

class SampleWriter {
 public:
  // `end_event` gets each event, with its object still open.
  SampleWriter(const Profile& profile, std::function<void(JsonWriter&)> end_event)
      : profile_(profile), end_event_(std::move(end_event)), node_ids_(profile.stacks) {}

  void write(const Lane& lane);

 private:
  struct Sample {
    StackId node;
    int64_t microseconds_before;
    Nanoseconds duration;
  };

  JsonWriter begin_event(std::string_view phase, std::string_view name, const Lane& lane) const;
  JsonWriter begin_part(std::string_view name, const Lane& lane) const;
  StackId add_node(StackId parent, const FrameInfo& frame);
  void add_sample(StackId node, Nanoseconds time, Nanoseconds duration);
  void write_chunk(const Lane& lane);

  const Profile& profile_;
  std::function<void(JsonWriter&)> end_event_;
  StackMapper node_ids_;  // each lane numbers its own
  uint32_t profiles_ = 0;
  uint32_t nodes_ = 0;
  int64_t now_ = 0;  // in microseconds
  JsonWriter new_nodes_;
  std::vector<Sample> samples_;
};

}  // namespace flamekit::chrome_trace
