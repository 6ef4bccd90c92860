// Reading a mapped file past its end raises SIGBUS, and anyone may truncate a file at any time.
// libdw maps some files by itself, so no care of ours in opening them can rule that out.
#pragma once

namespace flamekit {

// While one lives, this thread reads zeros where a mapped file has nothing any more. Any other
// SIGBUS goes to whoever had the signal before.
class FaultGuard {
 public:
  FaultGuard();
  FaultGuard(const FaultGuard&) = delete;
  FaultGuard& operator=(const FaultGuard&) = delete;
  ~FaultGuard();

  // If so, what was read since the guard was made cannot be believed.
  bool has_faulted() const;

 private:
  unsigned earlier_faults_;
};

}  // namespace flamekit
