// Turns one FrameMemo's batches, taken in order, into the profile's stacks.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "formats/shared/stacks/frame_memo.h"
#include "model/builder.h"

namespace flamekit {

// Appends the frames that one text stands for, root first: usually one, but there may be none, or
// several where calls were inlined.
using FrameResolver = std::function<void(std::string_view text, std::vector<FrameId>& frames)>;

class StackDecoder {
 public:
  // One id for each stack of the batch. Valid until the next call.
  std::span<const StackId> decode(const StackBatch& batch, const FrameResolver& resolve,
                                  ProfileBuilder& profile);

 private:
  void learn(std::string_view text, const FrameResolver& resolve);
  void scout(const StackBatch& batch, std::span<const StackBatch::Stack> group,
             const StackTable& table);
  StackId walk(std::span<const StringId> tokens, size_t depth, ProfileBuilder& profile);

  // Nearly every token is one frame. The others have no id here and are in `unusual_`.
  IdVector<StringId, FrameId> frames_;
  HashMap<StringId, std::vector<FrameId>> unusual_;

  // What `scout` found of a group: the stack after each token, and for how many of a stack's
  // tokens.
  std::vector<StackId> scouted_;
  std::vector<size_t> scouted_depths_;

  std::vector<StackId> path_;  // of the latest stack: before its first token, and after each
  std::vector<StackId> decoded_;
};

}  // namespace flamekit
