// Finds the JVM's record of a thread, which says where that thread left Java code. It is needed
// only when native frames cannot be unwound as far as that.
#pragma once

#include <map>

#include "record/runtimes/jvm/methods.h"

namespace flamekit::runtimes::jvm {

class JavaThreads {
 public:
  explicit JavaThreads(const Layout& layout) : fields_(layout.threads) {}

  // A thread is known by its stack, as its id may be another in a container. Nothing for the JVM's
  // own threads.
  std::optional<uint64_t> anchor_of(const Glance& glance, uint64_t stack_pointer);

 private:
  using ByStackBase = std::map<uint64_t, uint64_t>;

  std::optional<uint64_t> find(ProcessMemory& memory, uint64_t stack_pointer) const;
  ByStackBase list(ProcessMemory& memory) const;

  const Layout::Threads& fields_;
  ByStackBase by_stack_base_;
  uint64_t listed_state_ = 0;
  std::optional<uint64_t> listed_epoch_;
};

}  // namespace flamekit::runtimes::jvm
