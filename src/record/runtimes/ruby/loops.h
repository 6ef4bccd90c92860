// Finds the calls of Ruby's evaluation loop, `vm_exec`, on a native stack, without symbols.
//
// Each call has a tag among its locals, to which exceptions jump, and the tags form a chain. Other
// functions have tags too, such as `rb_ensure`. The loop's are those with its address to jump to.
#pragma once

#include <vector>

#include "record/runtimes/ruby/layout.h"

namespace flamekit::runtimes::ruby {

class Loops {
 public:
  explicit Loops(const Layout& layout) : layout_(layout) {}

  // An address in the native frame of each call, leaf first, until the next call of this.
  // `expected` is how many control frames start a loop, which is one off while one begins or ends.
  std::span<const uint64_t> find(ProcessMemory& memory, uint64_t innermost_tag, size_t expected);

  // As the tags have shown them to be.
  const JumpBuffers& jump_buffers() const { return buffers_; }

 private:
  template <class Test>
  bool collect(ProcessMemory& memory, uint64_t tag, const JumpBuffers& buffers, Test is_loop);
  void learn(ProcessMemory& memory, uint64_t innermost_tag, size_t expected);

  const Layout& layout_;
  JumpBuffers buffers_;
  uint64_t target_ = 0;
  std::vector<uint64_t> tags_;
};

}  // namespace flamekit::runtimes::ruby
