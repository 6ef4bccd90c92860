// The socket at which each process with the preloaded library hands in its channel.
#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>

#include "io/file.h"
#include "preload/linux/channel.h"

namespace flamekit::heap {

struct Unmap {
  void operator()(preload::Channel* channel) const;
};

struct Arrival {
  pid_t pid = 0;
  std::unique_ptr<preload::Channel, Unmap> channel;  // null if either side could not map one
};

class Reception {
 public:
  explicit Reception(bool is_exact);

  const preload::Settings& settings() const { return settings_; }
  const File& socket() const { return socket_; }

  // Does not wait.
  std::optional<Arrival> take();

  // The processes then stop recording, rather than wait for us.
  void close() { socket_ = {}; }

 private:
  preload::Settings settings_{};
  File socket_;
};

}  // namespace flamekit::heap
