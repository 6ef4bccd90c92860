// Work in a forked copy of this process. The copy sees memory as it was at that moment, so nothing
// has to be locked, and the original is held up only for the fork.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <string>

namespace flamekit {

class BackgroundWork {
 public:
  // No other thread may be at work. Throws Error if it cannot start.
  explicit BackgroundWork(const std::function<std::string()>& work);

  bool has_ended() const {
    return answer_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  // Nothing if the copy died, or if `work` threw.
  std::optional<std::string> wait() { return answer_.get(); }

 private:
  std::future<std::optional<std::string>> answer_;
};

}  // namespace flamekit
