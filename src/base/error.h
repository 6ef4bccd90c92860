// The ways a run can fail. A message is one line that gives the place, the cause and the cure.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace flamekit {

// An input could not be read, or an output could not be written.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// About an input's content, from code that does not know the input's name. The loader adds that.
class ContentError : public Error {
 public:
  explicit ContentError(const std::string& message, std::optional<uint64_t> offset = {})
      : Error(message), offset_(offset) {}

  std::optional<uint64_t> known_offset() const { return offset_; }

 private:
  std::optional<uint64_t> offset_;
};

// The request itself is wrong, whatever the files hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

// Whoever read our output has stopped, as `head` does. Nothing is left to report.
class ClosedPipe : public Error {
 public:
  ClosedPipe() : Error("the output pipe was closed") {}
};

}  // namespace flamekit
