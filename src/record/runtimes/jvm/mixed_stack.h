// Walks a whole stack of a JVM's thread, on which Java and native code may call each other any
// number of times. The unwinder does the native stretches, and a `JavaWalk` each of the others.
#pragma once

#include "record/runtimes/jvm/java_threads.h"
#include "record/runtimes/jvm/java_walk.h"
#include "record/runtimes/runtime.h"

namespace flamekit::runtimes::jvm {

class MixedStackReader {
 public:
  MixedStackReader(Layout layout, sampling::Session& session)
      : layout_(std::move(layout)), session_(session) {}
  MixedStackReader(const MixedStackReader&) = delete;
  MixedStackReader& operator=(const MixedStackReader&) = delete;

  // `stack` is what the unwinder made of it, which is right up to the first Java frame.
  void rewalk(const StillThread& thread, const ThreadState& state, sampling::WalkedStack& stack);

 private:
  // Java frames, which are in `java_`, and how many native ones lie on top of them.
  struct Stretch {
    size_t native_count;
    std::optional<JavaWalk::Exit> exit;
  };

  std::optional<Stretch> walk_java(const Glance& glance, const ThreadState* interrupted,
                                   std::span<const sampling::WalkedFrame> native,
                                   const std::function<std::optional<Position>()>& find_anchor);
  void walk_native(const StillThread& thread, const Position& caller, sampling::WalkedStack& stack);

  Layout layout_;
  sampling::Session& session_;
  Methods methods_{layout_, session_};
  CodeCache code_{layout_, methods_};
  JavaThreads threads_{layout_};

  std::vector<FrameId> java_;
  sampling::WalkedStack native_;
};

}  // namespace flamekit::runtimes::jvm
