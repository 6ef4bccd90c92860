#include "record/runtimes/ruby/weaver.h"

#include <algorithm>

#include "base/text.h"

namespace flamekit::runtimes::ruby {
namespace {

using sampling::WalkedFrame;

// What runs instructions and makes calls. Its time is that of the method whose code it runs.
bool is_plumbing(std::string_view symbol) {
  take_prefix(symbol, "rb_");
  return starts_with_any(symbol, {"vm_",
                                  "VM_",
                                  "ec_",
                                  "call_cfunc_",
                                  "ractor_safe_call_cfunc_",
                                  "call0",
                                  "funcall",
                                  "check_funcall",
                                  "yield",
                                  "invoke_b",
                                  "invoke_iseq_",
                                  "block_call",
                                  "iterate",
                                  "ensure",
                                  "protect",
                                  "rescue",
                                  "vrescue",
                                  "jit_exec",
                                  "mjit_exec",
                                  "CALLER_",
                                  "setup_parameters_",
                                  "args_setup_",
                                  "simple_iseq_p",
                                  "current_ec",
                                  "current_exec"});
}

// How many frames, from the root, lie above an address on the stack. The kernel's have no place.
size_t count_above(std::span<const WalkedFrame> native, uint64_t address) {
  const auto first_below = std::find_if(native.rbegin(), native.rend(), [&](const auto& frame) {
    return frame.stack_pointer <= address;
  });
  return static_cast<size_t>(first_below - native.rbegin());
}

// How many frames, from the root, come before that of a function. Only its start is known, so this
// is the frame that is nearest behind that. Zero if it has made a tail call, and so has no frame.
size_t count_before(std::span<const WalkedFrame> native, uint64_t function) {
  uint64_t nearest = 4096;
  size_t count = 0;
  for (size_t i = 0; i < native.size(); ++i) {
    const uint64_t distance = native[native.size() - 1 - i].address - function;
    if (distance >= nearest) continue;
    nearest = distance;
    count = i;
  }
  return count;
}

}  // namespace

Weaver::Weaver(sampling::Locations& locations, sampling::ImageId interpreter, bool is_embedded)
    : locations_(locations),
      interpreter_(interpreter),
      is_embedded_(is_embedded),
      veil_(locations.veil({.hides = is_plumbing, .hides_unnamed = true})) {}

bool Weaver::cut_at_compiled_code(std::vector<WalkedFrame>& frames) const {
  const auto compiled = std::ranges::find_if(frames, [&](const WalkedFrame& frame) {
    if (frame.stack_pointer == 0 || is_in_interpreter(frame)) return false;
    return !locations_.is_mapped(frame.location) ||
           locations_.describe(frame.location).kind == FrameKind::jit;
  });
  const bool was_running = compiled != frames.end() &&
                           (compiled == frames.begin() || std::prev(compiled)->stack_pointer == 0);
  frames.erase(compiled, frames.end());
  return was_running;
}

void Weaver::keep_callers(Native callers) {
  if (woven_.empty() && !is_embedded_) return;
  std::copy_if(callers.rbegin(), callers.rend(), std::back_inserter(woven_),
               [&](const WalkedFrame& frame) { return !is_in_interpreter(frame); });
}

// It goes from the root, since at the leaf a loop and its frame come and go at different moments.
void Weaver::weave(ProcessMemory& memory, std::span<const RubyFrame> ruby,
                   std::span<const uint64_t> loops, bool is_whole,
                   std::vector<WalkedFrame>& frames) {
  woven_.clear();
  Native native = frames;
  for (size_t index = ruby.size(); index-- > 0;) {
    const RubyFrame& frame = ruby[index];
    size_t callers = 0;
    if (frame.starts_loop || frame.c_function != 0) {
      callers = count_above(native, loops.empty() ? 0 : loops.back());
      memory.spend_on_comparisons(callers);
    }
    if (frame.c_function != 0) callers = count_before(native.last(callers), frame.c_function);
    if (frame.starts_loop && !loops.empty()) loops = loops.first(loops.size() - 1);
    keep_callers(native.last(callers));
    native = native.first(native.size() - callers);
    woven_.push_back({.location = frame.location});
  }
  for (size_t index = native.size(); index-- > 0;) {
    const WalkedFrame& frame = native[index];
    woven_.push_back(frame);
    if (is_in_interpreter(frame)) {
      woven_.back().location = locations_.veiled(frame.location, veil_);
    }
  }
  woven_.front().is_root = is_whole && !is_embedded_;
  frames.assign(woven_.rbegin(), woven_.rend());
}

}  // namespace flamekit::runtimes::ruby
