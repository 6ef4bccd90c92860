#include "record/runtimes/python/frame_chain.h"

#include <algorithm>

namespace flamekit::runtimes::python {
namespace {

constexpr size_t kMostPythonFrames = size_t{1} << 17;

// The last activation is a part of the state itself, and stands for no call. 3.10 leaves its link
// uninitialized, so only its address tells.
bool stands_for_call(uint64_t activation, uint64_t state) {
  constexpr uint64_t kMostStateBytes = 512;
  return activation != 0 && activation - state >= kMostStateBytes;
}

}  // namespace

FrameChain::FrameChain(const Layout& layout)
    : layout_(layout),
      last_field_(std::max({layout.frame.previous, layout.frame.code, layout.frame.instruction,
                            layout.frame.owner.value_or(0), layout.frame.copy_index.value_or(0)})) {
}

bool FrameChain::read_frame(ProcessMemory& memory, uint64_t address) {
  return address != 0 && fields_.read(memory, address, last_field_);
}

// The owners before these are a thread, a generator and a frame object.
bool FrameChain::is_entry() const {
  return layout_.frame.owner && fields_.at<uint8_t>(*layout_.frame.owner) >= 3;
}

uint64_t FrameChain::running_frame(ProcessMemory& memory, uint64_t state) const {
  return layout_.thread.frame ? memory.word(state + *layout_.thread.frame) : 0;
}

uint64_t FrameChain::innermost_host(ProcessMemory& memory, uint64_t state) {
  if (layout_.thread.activation) {
    const uint64_t activation = memory.word(state + *layout_.thread.activation);
    return stands_for_call(activation, state) ? activation : 0;
  }
  uint64_t frame = running_frame(memory, state);
  for (size_t depth = 0; depth < kMostPythonFrames && read_frame(memory, frame); ++depth) {
    if (is_entry()) return frame;
    frame = fields_.at(layout_.frame.previous);
  }
  return 0;
}

void FrameChain::walk(ProcessMemory& memory, uint64_t state, const IsForeign& is_foreign,
                      std::vector<RawFrame>& frames) {
  if (layout_.minor_version == 10) {
    walk_one_frame_each(memory, state, is_foreign, frames);
  } else if (layout_.thread.activation) {
    walk_activations(memory, state, frames);
  } else {
    follow(memory, running_frame(memory, state), 0, frames);
  }
}

void FrameChain::list_activations(ProcessMemory& memory, uint64_t state) {
  activations_.clear();
  uint64_t activation = innermost_host(memory, state);
  while (stands_for_call(activation, state) && activations_.size() < kMostPythonFrames) {
    activations_.push_back(activation);
    activation = memory.word(activation + layout_.activation.previous);
  }
}

// Returns whether the chain leads to `end`, which is left out.
bool FrameChain::follow(ProcessMemory& memory, uint64_t frame, uint64_t end,
                        std::vector<RawFrame>& frames) {
  // 3.14 has flags in the low bits of a reference.
  constexpr uint64_t kTagBits = 3;
  const auto& offsets = layout_.frame;
  const size_t first = frames.size();
  for (size_t depth = first; frame != end; ++depth, frame = fields_.at(offsets.previous)) {
    if (depth >= kMostPythonFrames || !read_frame(memory, frame)) return false;
    if (!is_entry()) {
      frames.push_back(
          {.code = fields_.at(offsets.code) & ~kTagBits,
           .instruction = fields_.at(offsets.instruction),
           .copy_index = offsets.copy_index ? fields_.at<uint32_t>(*offsets.copy_index) : 0});
    } else if (frames.size() > first && frames.back().host == 0) {
      frames.back().host = frame;
    }
  }
  return true;
}

// In 3.10 each frame has a call of the loop, but nothing links the two. They are paired from the
// root, as the innermost call may have only one of them yet.
void FrameChain::walk_one_frame_each(ProcessMemory& memory, uint64_t state,
                                     const IsForeign& is_foreign, std::vector<RawFrame>& frames) {
  const size_t first = frames.size();
  follow(memory, running_frame(memory, state), 0, frames);
  list_activations(memory, state);
  // A greenlet starts with an activation of its own.
  if (activations_.size() > frames.size() - first && is_foreign(activations_.back())) {
    activations_.pop_back();
  }
  for (size_t i = frames.size(); i-- > first && !activations_.empty(); activations_.pop_back()) {
    frames[i].host = activations_.back();
  }
}

// An activation's frames end where those of the next one start.
void FrameChain::walk_activations(ProcessMemory& memory, uint64_t state,
                                  std::vector<RawFrame>& frames) {
  list_activations(memory, state);
  const auto frame_of = [&](size_t i) -> uint64_t {
    if (i == activations_.size()) return 0;
    return memory.word(activations_[i] + layout_.activation.frame);
  };
  for (size_t i = 0; i < activations_.size(); ++i) {
    const size_t first = frames.size();
    if (follow(memory, frame_of(i), frame_of(i + 1), frames)) {
      if (frames.size() > first) frames.back().host = activations_[i];
      continue;
    }
    frames.resize(first);
    // The loop links its activation before it fills it in, so the innermost may be at fault alone.
    if (i > 0) return;
  }
}

}  // namespace flamekit::runtimes::python
