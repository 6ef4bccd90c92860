// Messages between an experiment and the copies of its process that run the commands.
#pragma once

#include <chrono>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/file.h"

namespace flamekit::trials {

struct Message {
  enum class Kind : uint8_t {
    // To a runner. The first three are orders, each with the numbers of the cores to keep to.
    prepare,
    warm_up,
    record,
    start,

    // From it. The last three end a trial.
    ready,    // with the pid to signal
    measure,  // with a Measure, unless the trial was stopped
    done,     // with the profile, if there is one
    error,
    usage_error,
  };

  template <class Value>
  static Message of(Kind kind, std::span<const Value> values) {
    return {kind, {reinterpret_cast<const char*>(values.data()), values.size_bytes()}};
  }

  template <class Value>
  std::vector<Value> values() const {
    std::vector<Value> all(body.size() / sizeof(Value));
    if (!all.empty()) std::memcpy(all.data(), body.data(), body.size());
    return all;
  }

  Kind kind{};
  std::string body;
};

class Channel {
 public:
  // What is sent into one comes out of the other.
  static std::pair<Channel, Channel> open();

  void send(const Message& message);

  // Waits so long for one, or until a signal comes.
  bool has_news_within(std::chrono::milliseconds time) const;

  // Nothing once the other end is closed.
  std::optional<Message> receive();

  void close() { *this = {}; }

 private:
  bool read_whole(std::span<char> buffer);

  File incoming_;
  File outgoing_;
};

}  // namespace flamekit::trials
