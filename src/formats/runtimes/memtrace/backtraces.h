// Decodes the backtraces of one domain.
//
// A backtrace keeps the root side of the one before, and adds locations from a cache that mirrors
// the writer's. Each slot remembers which slot came after it last time, so one word can stand for
// a run of locations. No backtrace can be read without all those before it.
#pragma once

#include <vector>

#include "formats/runtimes/memtrace/locations.h"
#include "formats/runtimes/memtrace/packet.h"

namespace flamekit::memtrace {

class Backtraces {
 public:
  Backtraces(ReadContext& context, const Locations& locations)
      : context_(context), locations_(locations) {}

  bool agrees_with(const CacheCheck& check) const;

  // Reads `words` words, which follow `kept` locations of the last backtrace.
  StackId read(ByteReader& event, uint64_t kept, size_t words);

 private:
  struct Slot {
    uint64_t location = 0;
    uint16_t successor = 0;
  };

  void decode(ByteReader& event, size_t words);

  ReadContext& context_;
  const Locations& locations_;
  HashMap<uint16_t, Slot> cache_;  // not an array, as a program can have thousands of domains
  std::vector<uint64_t> decoded_;
  std::vector<StackId> stacks_{kEmptyStack};  // of each prefix of the last backtrace
};

}  // namespace flamekit::memtrace
