// Tidying up when Ctrl-C, `kill` or a closed terminal ends the process, since no destructor runs
// then. The process still dies of its signal. One that is ignored or handled is left as it is.
#pragma once

#include <functional>
#include <mutex>

namespace flamekit {

// While it lives, a fatal signal first runs `tidy`, on another thread. The newest goes first.
class OnFatalSignal {
 public:
  explicit OnFatalSignal(std::function<void()> tidy);
  OnFatalSignal(const OnFatalSignal&) = delete;
  OnFatalSignal& operator=(const OnFatalSignal&) = delete;
  ~OnFatalSignal();

 private:
  std::function<void()> tidy_;
};

// Until the result is destroyed, nothing is tidied and no such signal ends the process. It joins
// steps that must not be parted, such as making a file and saying how to remove it.
[[nodiscard]] std::unique_lock<std::recursive_mutex> postpone_fatal_signals();

}  // namespace flamekit
