#include "record/runtimes/ruby/stacks.h"

#include <algorithm>

namespace flamekit::runtimes::ruby {

void Stacks::add_frames(const StillThread& thread, std::vector<sampling::WalkedFrame>& frames) {
  ProcessMemory& memory = thread.memory;
  const auto leaf = std::ranges::find_if(frames, &sampling::WalkedFrame::stack_pointer);
  if (leaf == frames.end()) return;
  const std::optional<Fiber> fiber = threads_.running(memory, thread.task.tid, leaf->stack_pointer);
  if (!fiber) return;

  native_ = frames;
  const bool runs_compiled_code = weaver_.cut_at_compiled_code(native_);
  // In the middle of a switch, the native stack is still that of the fiber before.
  if (!threads_.is_on_stack_of(memory, *fiber, leaf->stack_pointer)) {
    native_.resize(static_cast<size_t>(leaf - frames.begin()));
  }

  ruby_.clear();
  control_frames_.start_sample();
  bool is_whole = control_frames_.append(memory, fiber->context, runs_compiled_code, ruby_);
  const auto loop_count = std::ranges::count_if(ruby_, &RubyFrame::starts_loop);
  const auto loops = loops_.find(memory, fiber->context.tag, static_cast<size_t>(loop_count));
  is_whole = is_whole && append_resumers(memory, *fiber);
  if (ruby_.empty()) return;

  weaver_.weave(memory, ruby_, loops, is_whole, native_);
  frames.swap(native_);
}

// Their native frames lie on other stacks, so they have no place among ours.
bool Stacks::append_resumers(ProcessMemory& memory, Fiber fiber) {
  constexpr int kMostFibers = 256;
  for (int count = 0; count < kMostFibers; ++count) {
    const std::optional<Fiber> resumer = threads_.resumer_of(memory, fiber, loops_.jump_buffers());
    if (!resumer) return true;
    fiber = *resumer;
    const size_t first = ruby_.size();
    const bool is_whole = control_frames_.append(memory, fiber.context, false, ruby_);
    for (RubyFrame& frame : std::span(ruby_).subspan(first)) frame = {frame.location};
    if (!is_whole) break;
  }
  return false;
}

}  // namespace flamekit::runtimes::ruby
