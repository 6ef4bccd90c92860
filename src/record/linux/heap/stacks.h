// Turns the stacks in one process's messages into the session's, and teaches the library to walk
// them by itself.
#pragma once

#include "preload/linux/channel.h"
#include "record/process_maps.h"
#include "sampling/session.h"

namespace flamekit::heap {

class Stacks {
 public:
  Stacks(sampling::Session& session, Architecture architecture, pid_t pid,
         preload::Channel& channel, Diagnostics& diagnostics)
      : session_(session),
        roles_(roles_of(architecture)),
        pid_(pid),
        channel_(channel),
        diagnostics_(diagnostics) {}

  void add_to_listing(const preload::Message& message, std::string_view piece);

  // Leaf first, from the caller of the library. Valid until the next call.
  std::span<const FrameId> locate(const preload::Message& message, std::string_view bytes);

  bool is_allocators(std::span<const FrameId> leaf_first) const {
    return !leaf_first.empty() && session_.locations()[leaf_first.front()].image == allocator_;
  }

 private:
  void unwind(const preload::Message& message, std::string_view bytes);
  void teach(const sampling::WalkedFrame& frame);
  void warn_of_own_allocator(const sampling::MapRecord& program);

  sampling::Session& session_;
  RegisterRoles roles_;
  pid_t pid_;
  preload::Channel& channel_;
  Diagnostics& diagnostics_;

  std::string listing_;
  ListedCode code_;
  uint32_t listings_ = 0;
  sampling::ImageId allocator_ = kNo<sampling::ImageId>;
  HashMap<uint64_t, bool> taught_;

  sampling::WalkedStack walked_;
  std::vector<FrameId> located_;
};

}  // namespace flamekit::heap
