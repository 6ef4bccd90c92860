// The frames that are open in an evented profile, whose events need not nest.
//
// dotnet-trace closes a frame that is not the innermost. That frame alone then ends, and those
// inside it go on under its parent.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "model/profile.h"

namespace flamekit::speedscope {

class OpenFrames {
 public:
  // These two are called as if the events did nest.
  OpenFrames(std::function<void(FrameId)> begin, std::function<void()> end)
      : begin_(std::move(begin)), end_(std::move(end)) {}

  void open(FrameId frame) {
    frames_.push_back(frame);
    resume();
  }

  // Returns how many open frames were inside it, or nothing if it is not open.
  std::optional<size_t> close(FrameId frame) {
    constexpr ptrdiff_t kMostSearched = 1024;  // which keeps a flood of such events linear
    const auto last = frames_.rbegin() + std::min(std::ssize(frames_), kMostSearched);
    const auto found = std::find(frames_.rbegin(), last, frame);
    if (found == last) return std::nullopt;
    const auto inside = static_cast<size_t>(found - frames_.rbegin());
    for (; begun_ >= frames_.size() - inside; --begun_) end_();
    frames_.erase(std::next(found).base());
    return inside;
  }

  // Begins again what `close` had to end. Call it before time moves on: until then, most of those
  // frames are closed too.
  void resume() {
    while (begun_ < frames_.size()) begin_(frames_[begun_++]);
  }

 private:
  std::function<void(FrameId)> begin_;
  std::function<void()> end_;
  std::vector<FrameId> frames_;
  size_t begun_ = 0;  // how many of them, from the outermost
};

}  // namespace flamekit::speedscope
