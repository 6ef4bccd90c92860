#include "record/trials/channel.h"

#include <array>
#include <bit>

#include "io/process.h"

namespace flamekit::trials {
namespace {

// The kind, and the size of the body.
using Heading = std::array<uint64_t, 2>;
using HeadingBytes = std::array<char, sizeof(Heading)>;

}  // namespace

std::pair<Channel, Channel> Channel::open() {
  const std::string name = "a helper process";
  Pipe there = open_pipe(name);
  Pipe back = open_pipe(name);
  std::pair<Channel, Channel> ends;
  ends.first.outgoing_ = std::move(there.write_end);
  ends.second.incoming_ = std::move(there.read_end);
  ends.second.outgoing_ = std::move(back.write_end);
  ends.first.incoming_ = std::move(back.read_end);
  return ends;
}

void Channel::send(const Message& message) {
  const auto heading = std::bit_cast<HeadingBytes>(
      Heading{static_cast<uint64_t>(message.kind), message.body.size()});
  outgoing_.write(std::string(heading.data(), heading.size()) + message.body);
}

bool Channel::has_news_within(std::chrono::milliseconds time) const {
  return is_readable_within(incoming_, time);
}

bool Channel::read_whole(std::span<char> buffer) {
  while (!buffer.empty()) {
    const size_t count = incoming_.read(buffer);
    if (count == 0) return false;
    buffer = buffer.subspan(count);
  }
  return true;
}

std::optional<Message> Channel::receive() {
  HeadingBytes heading{};
  if (!read_whole(heading)) return std::nullopt;
  const auto [kind, size] = std::bit_cast<Heading>(heading);
  Message message{static_cast<Message::Kind>(kind), std::string(size, '\0')};
  if (!read_whole(message.body)) return std::nullopt;
  return message;
}

}  // namespace flamekit::trials
