// Large text profiles repeat a few thousand frame texts millions of times. A parsing thread turns
// each text into a small token, and each distinct text is understood only once, at commit time.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/string_table.h"

namespace flamekit {

enum class StackOrder : uint8_t { root_first, leaf_first };

// The stacks of one block.
struct StackBatch {
  struct Stack {
    size_t start = 0;  // in `tokens`
    size_t size = 0;
    size_t shared = 0;  // how many root-side tokens are those of the stack before
  };

  std::vector<StringId> tokens;  // root first
  std::vector<Stack> stacks;
  std::vector<std::string_view> new_texts;  // of the tokens first used here
  std::shared_ptr<const void> text_owner;
  bool restarts_tokens = false;

  std::span<const StringId> tokens_of(const Stack& stack) const {
    return std::span(tokens).subspan(stack.start, stack.size);
  }
};

// Belongs to one parsing thread.
class FrameMemo {
 public:
  void begin_batch();
  StackBatch take_batch();

  // Many at once are much quicker than one at a time.
  void add_frames(std::span<const std::string_view> texts);
  void add_frame(std::string_view text) { add_frames({&text, 1}); }

  // Starts a root-first stack with the first `count` frames of the previous one in this batch.
  void repeat_frames(size_t count);

  size_t open_frames() const { return batch_.tokens.size() - open_.start; }
  void end_stack(StackOrder order);
  void drop_stack();

 private:
  // The text that had this sketch last. Finding one here takes no hash of all its bytes, and one
  // wait for memory less.
  struct Recent {
    const char* text = "";
    uint32_t size = 0;
    StringId token{};
  };

  void add_group(std::span<const std::string_view> texts);

  std::shared_ptr<StringTable> texts_;
  LargeVector<Recent> recent_;
  std::vector<std::string_view> missed_texts_;
  size_t announced_texts_ = 0;  // in earlier batches
  StackBatch batch_;
  StackBatch::Stack open_;
  size_t most_tokens_ = 0;
};

}  // namespace flamekit
