// Sends a spool's profiles to their server while a recording goes on. It is a process of its own,
// so the sampler never waits for the network, and may fork at any time.
#pragma once

#include "cli/pushing/spool.h"
#include "io/process.h"
#include "record/keeping/background_work.h"

namespace flamekit::cli {

class Courier {
 public:
  // Starts with whatever earlier runs have left for this server.
  Courier(const Server& server, Spool spool, Console& console);
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  ~Courier();

  // Returns at once. It may be called in a forked copy of this process.
  void hand_over(std::string_view body);

  // Gives the server a last chance, and says what is left. False if a profile was lost.
  bool finish();

 private:
  bool ring(char news) const;  // false if the courier has died

  Spool spool_;
  Console& console_;
  Pipe bell_;
  std::optional<BackgroundWork> work_;
};

}  // namespace flamekit::cli
