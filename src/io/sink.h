// Where output bytes go. Compressors are sinks that wrap another.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace flamekit {

class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  virtual void write(std::string_view bytes) = 0;

  // What follows goes to a new file of this name. Throws UsageError unless the sink is a folder.
  virtual void begin_file(std::string_view name);

  // Everything has been written. A sink destroyed without this leaves no file behind.
  virtual void finish() = 0;
};

// A regular file appears whole at `finish`, and until then an earlier one is untouched. Devices,
// pipes and "-" are written directly, and terminals through `terminal_sink`.
std::unique_ptr<Sink> open_file_sink(const std::string& path);

// Makes control characters visible, so that a terminal obeys none that came from a profile.
std::unique_ptr<Sink> terminal_sink(std::unique_ptr<Sink> sink);

std::unique_ptr<Sink> gzip_sink(std::unique_ptr<Sink> sink);
std::unique_ptr<Sink> zstd_sink(std::unique_ptr<Sink> sink);

}  // namespace flamekit
