#include "record/runtimes/jvm/mixed_stack.h"

#include <algorithm>
#include <chrono>

namespace flamekit::runtimes::jvm {
namespace {

constexpr size_t kMostMixedFrames = 32768;

uint64_t current_epoch() {
  constexpr std::chrono::milliseconds kEpoch(50);
  return static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch() / kEpoch);
}

}  // namespace

std::optional<MixedStackReader::Stretch> MixedStackReader::walk_java(
    const Glance& glance, const ThreadState* interrupted,
    std::span<const sampling::WalkedFrame> native,
    const std::function<std::optional<Position>()>& find_anchor) {
  const auto walk = [&] {
    java_.clear();
    return JavaWalk(layout_, methods_, code_, glance, java_);
  };
  const auto top = std::ranges::find_if(
      native, [&](const sampling::WalkedFrame& frame) { return code_.contains(frame.address); });
  std::optional<Stretch> stretch;
  if (top != native.end()) {
    stretch = {static_cast<size_t>(top - native.begin()),
               top == native.begin() && interrupted != nullptr
                   ? walk().from_interruption(*interrupted)
                   : walk().from_call({top->address + 1, top->stack_pointer, top->frame_pointer})};
    if (stretch->exit) return stretch;
  }

  const std::optional<Position> anchor = find_anchor();
  if (!anchor || anchor->sp < native.front().stack_pointer) return stretch;
  const auto end = std::find_if(native.begin(), top, [&](const sampling::WalkedFrame& frame) {
    return frame.stack_pointer >= anchor->sp;
  });
  return Stretch{static_cast<size_t>(end - native.begin()), walk().from_call(*anchor)};
}

void MixedStackReader::walk_native(const StillThread& thread, const Position& caller,
                                   sampling::WalkedStack& stack) {
  ThreadState state{.program_counter = caller.pc - 1,  // inside the call
                    .read_memory = std::bind_front(&ProcessMemory::page_from, &thread.memory)};
  constexpr RegisterRoles kRoles = roles_of(Architecture::x86_64);
  state.registers[kRoles.stack_pointer] = caller.sp;
  state.registers[kRoles.frame_pointer] = caller.fp;
  session_.walk(thread.task.pid, state, /*time=*/0, native_);
  stack.frames.insert(stack.frames.end(), native_.frames.begin(), native_.frames.end());
  stack.end = native_.end;
  stack.last_reached = native_.last_reached;
}

void MixedStackReader::rewalk(const StillThread& thread, const ThreadState& state,
                              sampling::WalkedStack& stack) {
  const Glance glance{thread.memory, current_epoch()};
  std::vector<sampling::WalkedFrame>& frames = stack.frames;
  std::optional<JavaWalk::Exit> exit;
  const std::function<std::optional<Position>()> find_anchor = [&]() -> std::optional<Position> {
    if (exit) return exit->earlier_java;
    const auto anchor = threads_.anchor_of(glance, frames.front().stack_pointer);
    return anchor ? position_in_anchor(layout_, thread.memory, *anchor) : std::nullopt;
  };

  for (size_t begin = 0; begin < kMostMixedFrames;) {
    const std::optional<Stretch> stretch =
        walk_java(glance, exit ? nullptr : &state, std::span(frames).subspan(begin), find_anchor);
    if (!stretch) return;
    // Something has to stand for the sample, so a leaf that cannot be named stays.
    frames.resize(
        std::max<size_t>(begin + stretch->native_count, java_.empty() && !stretch->exit ? 1 : 0));
    for (const FrameId location : java_) frames.push_back({location});
    exit = stretch->exit;
    stack.end = UnwindEnd::lost;  // until the native walk is done, which may be cut short
    if (!exit) break;
    begin = frames.size();
    walk_native(thread, exit->native_caller, stack);
  }
  stack.end = UnwindEnd::lost;
  stack.last_reached = frames.back().location;
}

}  // namespace flamekit::runtimes::jvm
