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

// Walking one stack down a large tree waits on memory at every branch. Walking many in step lets
// those waits overlap, and leaves the nodes in the cache for the walk that counts.
void StackDecoder::scout(const StackBatch& batch, const StackTable& table) {
  struct Scout {
    StackId stack;
    std::span<const StringId> ahead;
  };
  std::vector<Scout> scouts;
  for (const StackBatch::Stack& stack : batch.stacks) {
    // One that mostly follows its predecessor finds its nodes in the cache anyway.
    if (stack.shared * 4 < stack.size) scouts.push_back({kEmptyStack, batch.tokens_of(stack)});
  }
  while (!scouts.empty()) {
    size_t still_going = 0;
    for (Scout scout : scouts) {
      scout.stack = table.guess_child(scout.stack, frames_[scout.ahead.front()]);
      scout.ahead = scout.ahead.subspan(1);
      if (scout.stack == kNo<StackId> || scout.ahead.empty()) continue;
      table.prefetch_child(scout.stack, frames_[scout.ahead.front()]);
      scouts[still_going++] = scout;
    }
    scouts.resize(still_going);
  }
}

std::span<const StackId> StackDecoder::decode(const StackBatch& batch, const FrameResolver& resolve,
                                              ProfileBuilder& profile) {
  if (batch.restarts_tokens) *this = {};
  for (const std::string_view text : batch.new_texts) learn(text, resolve);
  scout(batch, profile.profile().stacks);

  decoded_.clear();
  for (const StackBatch::Stack& entry : batch.stacks) {
    const std::span tokens = batch.tokens_of(entry);
    if (path_.size() <= tokens.size()) path_.resize(tokens.size() + 1, kEmptyStack);
    StackId stack = path_[entry.shared];
    for (size_t depth = entry.shared; depth < tokens.size(); ++depth) {
      if (const FrameId frame = frames_[tokens[depth]]; frame != kNo<FrameId>) [[likely]] {
        stack = profile.stack(stack, frame);
      } else {
        for (const FrameId each : unusual_.at(tokens[depth])) stack = profile.stack(stack, each);
      }
      path_[depth + 1] = stack;
    }
    decoded_.push_back(stack);
  }
  return decoded_;
}

}  // namespace flamekit
