// Puts the events of schema.h in packets. They must come in time order.
#pragma once

#include "base/bytes.h"
#include "formats/traces/ctf/schema.h"
#include "io/output.h"

namespace flamekit::ctf {

class PacketWriter {
 public:
  explicit PacketWriter(Output& output) : output_(output) {}

  // The payload's fields follow, in the schema's order.
  PacketWriter& event(OwnEvent id, uint64_t time, int64_t pid, int64_t tid);

  template <class... Numbers>
  PacketWriter& numbers(Numbers... values) {
    (append_little_endian(events_, values), ...);
    return *this;
  }

  PacketWriter& text(std::string_view value);

  // Ends the packet.
  void flush();

 private:
  Output& output_;
  std::string events_;
  uint64_t first_time_ = 0;
  uint64_t last_time_ = 0;
};

}  // namespace flamekit::ctf
