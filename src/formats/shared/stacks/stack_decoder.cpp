#include "formats/shared/stacks/stack_decoder.h"

#include <algorithm>

namespace flamekit {

void StackDecoder::learn(std::string_view text, const FrameResolver& resolve) {
  std::vector<FrameId> frames;
  resolve(text, frames);
  if (frames.size() == 1) {
    frames_.add(frames.front());
  } else {
    unusual_.emplace(frames_.add(kNo<FrameId>), std::move(frames));
  }
}

// Walking one stack down a large tree waits on memory at every branch. Walking many in step, as far
// as the tree has them, lets those waits overlap.
void StackDecoder::scout(const StackBatch& batch, std::span<const StackBatch::Stack> group,
                         const StackTable& table) {
  struct Scout {
    StackId parent;
    FrameId frame;
    StackId guess;    // at the stack of those two
    uint32_t member;  // of the group
  };
  const size_t base = group.front().start;
  scouted_.resize(std::max(scouted_.size(), group.back().start + group.back().size - base));
  scouted_depths_.assign(group.size(), 0);
  std::vector<Scout> scouts;
  for (uint32_t member = 0; member < group.size(); ++member) {
    // One that mostly follows its predecessor finds its nodes in the cache anyway.
    if (group[member].shared * 4 < group[member].size) {
      scouts.push_back({kNo<StackId>, kNo<FrameId>, kEmptyStack, member});
    }
  }
  for (size_t depth = 0; !scouts.empty(); ++depth) {
    size_t still_going = 0;
    for (const auto [parent, frame, stack, member] : scouts) {
      if (!table.is_node(stack, parent, frame)) continue;
      const size_t next = group[member].start + depth;
      if (depth > 0) scouted_[next - 1 - base] = stack;
      scouted_depths_[member] = depth;
      if (depth == group[member].size) continue;
      const FrameId next_frame = frames_[batch.tokens[next]];
      const StackId guess = table.guess_child(stack, next_frame);
      if (guess == kNo<StackId>) continue;
      const bool is_last = depth + 1 == group[member].size;
      table.prefetch_child(guess, is_last ? next_frame : frames_[batch.tokens[next + 1]]);
      scouts[still_going++] = {stack, next_frame, guess, member};
    }
    scouts.resize(still_going);
  }
}

// `path_` is right up to `depth`.
StackId StackDecoder::walk(std::span<const StringId> tokens, size_t depth,
                           ProfileBuilder& profile) {
  StackId stack = path_[depth];
  for (; depth < tokens.size(); ++depth) {
    if (const FrameId frame = frames_[tokens[depth]]; frame != kNo<FrameId>) [[likely]] {
      stack = profile.stack(stack, frame);
    } else {
      for (const FrameId each : unusual_.at(tokens[depth])) stack = profile.stack(stack, each);
    }
    path_[depth + 1] = stack;
  }
  return stack;
}

std::span<const StackId> StackDecoder::decode(const StackBatch& batch, const FrameResolver& resolve,
                                              ProfileBuilder& profile) {
  // Enough for their waits on memory to overlap, and few enough to stay in the cache.
  constexpr size_t kGroup = 64;
  if (batch.restarts_tokens) *this = {};
  for (const std::string_view text : batch.new_texts) learn(text, resolve);

  decoded_.clear();
  for (size_t first = 0; first < batch.stacks.size(); first += kGroup) {
    const std::span group =
        std::span(batch.stacks).subspan(first, std::min(kGroup, batch.stacks.size() - first));
    scout(batch, group, profile.profile().stacks);
    for (size_t member = 0; member < group.size(); ++member) {
      const StackBatch::Stack& entry = group[member];
      if (path_.size() <= entry.size) path_.resize(entry.size + 1, kEmptyStack);
      const size_t known = scouted_depths_[member];
      std::copy_n(scouted_.data() + (entry.start - group.front().start), known, path_.data() + 1);
      decoded_.push_back(walk(batch.tokens_of(entry), std::max(entry.shared, known), profile));
    }
  }
  return decoded_;
}

}  // namespace flamekit
