// Every stack of a profile, as a tree of (parent, frame) pairs.
//
// A parent's id is lower than its children's, so totals are one backward pass and a transform is
// one forward pass. Id 0 is the empty stack.
#pragma once

#include <string_view>
#include <vector>

#include "base/hash.h"
#include "base/id_index.h"
#include "base/large_vector.h"

namespace flamekit {

enum class FrameId : uint32_t {};
enum class StackId : uint32_t {};

inline constexpr StackId kEmptyStack{};
inline constexpr std::string_view kNoStackName = "[no stack]";  // for where it must be shown

class StackTable {
 public:
  using IdType = StackId;

  StackTable() { nodes_.add({kNo<StackId>, kNo<FrameId>}); }

  // The stack that is `parent` with `frame` on top.
  //
  // A new stack's unseen frames get consecutive ids, so nine in ten nodes directly follow their
  // parent and are found by looking next door. Only the others, at most one for each distinct
  // stack, need the hash table, which therefore stays small enough for the cache.
  StackId intern(StackId parent, FrameId frame) {
    const StackId next = after(parent);
    if (index_of(next) == size()) return append(parent, frame);
    return is_node(next, parent, frame) ? next : intern_branch(parent, frame);
  }

  // `kNo` if there is no such stack.
  StackId find(StackId parent, FrameId frame) const {
    const StackId next = after(parent);
    if (index_of(next) < size() && is_node(next, parent, frame)) return next;
    return branches_.find(hash_of(parent, frame),
                          [&](StackId branch) { return is_node(branch, parent, frame); });
  }

  // Gives a stack another leaf, and returns the stack. But if its parent has such a child already,
  // it changes nothing and returns that child.
  StackId relabel(StackId stack, FrameId frame);

  // What `intern` would most likely find, or `kNo`. It spares the wait for the child's own node,
  // which `is_node` has to confirm later.
  StackId guess_child(StackId parent, FrameId frame) const {
    const StackId next = after(parent);
    if (index_of(next) < size() && is_node(next, parent, frame)) return next;
    return branches_.find(hash_of(parent, frame), [](StackId) { return true; });
  }

  bool is_node(StackId stack, StackId parent, FrameId frame) const {
    return nodes_[stack].parent == parent && nodes_[stack].frame == frame;
  }

  void prefetch_child(StackId parent, FrameId frame) const {
    __builtin_prefetch(&nodes_[parent]);
    __builtin_prefetch(&nodes_[parent] + 1);
    branches_.prefetch(hash_of(parent, frame));
  }

  StackId parent(StackId stack) const { return nodes_[stack].parent; }
  FrameId frame(StackId stack) const { return nodes_[stack].frame; }
  size_t size() const { return nodes_.size(); }
  void reserve(size_t capacity) { nodes_.reserve(capacity); }

  // The number of frames in each stack, and in the deepest.
  LargeIdVector<StackId, uint32_t> depths() const;
  size_t greatest_depth() const;

  // Replaces the contents of `frames` with those of `stack`, root first.
  void copy_frames(StackId stack, std::vector<FrameId>& frames) const;

 private:
  struct Node {
    StackId parent;
    FrameId frame;
  };

  static StackId after(StackId stack) { return id_at<StackId>(index_of(stack) + size_t{1}); }

  static uint64_t hash_of(StackId parent, FrameId frame) {
    return mix_hash(uint64_t{index_of(parent)} << 32, index_of(frame));
  }

  StackId append(StackId parent, FrameId frame) {
    if (nodes_.size() == nodes_.capacity()) grow();
    return nodes_.add({parent, frame});
  }

  StackId intern_branch(StackId parent, FrameId frame);
  void grow();

  LargeIdVector<StackId, Node> nodes_;
  IdIndex<StackId> branches_;
};

}  // namespace flamekit
