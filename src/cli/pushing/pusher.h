// A server as a place to write profiles to.
#pragma once

#include "cli/options/output_options.h"
#include "cli/pushing/courier.h"

namespace flamekit::cli {

struct Pushing {
  Server server;
  WriteOptions options;
  SpoolOptions spool;
  bool is_strict = false;  // a server that rejects a part is an error
};

class Pusher {
 public:
  enum class Source : uint8_t {
    input,      // finishing an output sends it, and throws if that fails
    recording,  // the same, but Ctrl-C only cuts the wait short, so that the samples can be saved
    intervals,  // finishing an output spools it, and a courier sends it
  };

  Pusher(Pushing pushing, Source source, Console& console);

  // For one profile. It must not outlive the Pusher.
  Destination open();

  // After the last. False if one was lost without an exception.
  bool finish() { return !courier_ || courier_->finish(); }

 private:
  void take(std::string body);
  void send_now(std::string_view body);

  Pushing pushing_;
  Source source_;
  Console& console_;
  std::optional<Courier> courier_;
};

}  // namespace flamekit::cli
