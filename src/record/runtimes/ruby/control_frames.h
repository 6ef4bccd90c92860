// From a fiber's control frames to locations. What they run is read once and remembered, so that a
// sample needs little more than the two ends of Ruby's own stack.
#pragma once

#include "record/runtimes/cache_meter.h"
#include "record/runtimes/ruby/code.h"
#include "sampling/session.h"

namespace flamekit::runtimes::ruby {

struct RubyFrame {
  FrameId location{};
  bool starts_loop = false;  // C code called it, through a new call of `vm_exec`
  uint64_t c_function = 0;
};

class ControlFrames {
 public:
  ControlFrames(const Vm& vm, sampling::Session& session) : vm_(vm), session_(session) {}

  void start_sample();

  // Leaf first. Compiled code stores its program counter only for calls, so while it runs the leaf
  // has no line. Returns whether the fiber's first frame was reached.
  bool append(ProcessMemory& memory, const ExecutionContext& context, bool runs_compiled_code,
              std::vector<RubyFrame>& frames);

 private:
  struct Environment;
  struct Known {
    Code code;
    std::string name;
    std::string file;
    HashMap<uint64_t, FrameId> locations;  // by program counter
    uint64_t first_sample = 0;
    uint64_t trusted_until = 0;
  };

  uint64_t method_of(ProcessMemory& memory, uint64_t sequence, Environment environment) const;
  Known* find(ProcessMemory& memory, uint64_t sequence, uint64_t method);
  FrameId locate(ProcessMemory& memory, Known& known, uint64_t program_counter);

  const Vm& vm_;
  sampling::Session& session_;
  uint64_t sample_ = 0;
  HashMap<std::tuple<uint64_t, uint64_t>, std::unique_ptr<Known>> known_;  // by sequence and method
  CacheMeter meter_;
};

}  // namespace flamekit::runtimes::ruby
