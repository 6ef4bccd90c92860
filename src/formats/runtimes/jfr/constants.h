// Turns one chunk's stack traces, classes and threads into the profile's, each only once.
#pragma once

#include "formats/reader.h"
#include "formats/runtimes/jfr/value.h"

namespace flamekit::jfr {

struct Trace {
  StackId stack = kEmptyStack;
  bool is_truncated = false;  // the JVM left out the frames nearest the root
  bool is_whole = true;       // the chunk has the trace and all its methods
};

class Constants {
 public:
  Constants(ProfileBuilder& profile, int64_t pid) : profile_(profile), pid_(pid) {}

  Trace trace(const Value& stack_trace);
  TrackId track(const Value& thread);

  // A frame named after the class, or `kNo` for a null.
  FrameId class_frame(const Value& java_class);

 private:
  Trace make_trace(const Value& stack_trace);
  FrameId make_frame(const Value& frame);

  ProfileBuilder& profile_;
  int64_t pid_;
  HashMap<uint64_t, Trace> traces_;
  HashMap<uint64_t, TrackId> tracks_;
  HashMap<uint64_t, FrameId> classes_;
  HashMap<std::string_view, FrameId> frames_;  // by their bytes; `kNo` if the method is missing
  std::vector<FrameId> stack_;
};

}  // namespace flamekit::jfr
