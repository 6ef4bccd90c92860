// One part of a recording. It has its own types, constants and clock, and needs no other part.
//
// Constants can come after the events that use them, so a chunk is held in memory whole.
#pragma once

#include <functional>
#include <optional>

#include "formats/runtimes/jfr/value.h"
#include "io/byte_stream.h"
#include "model/units.h"

namespace flamekit::jfr {

inline constexpr std::string_view kMagic{"FLR\0", 4};

class Chunk {
 public:
  // Takes the next chunk, or what is whole of it, which is valid until the stream is read again.
  // Throws Damage if none of it can be used.
  explicit Chunk(ByteStream& stream);

  // What ended the chunk early. The constants of its last events may then be missing.
  const std::optional<Damage>& fault() const { return fault_; }

  // False if the JVM was still writing it.
  bool is_finished() const { return is_finished_; }

  // Null if there is none.
  const Type* type(uint64_t id) const { return metadata_->find(id); }

  void for_each_event(const std::function<void(const Type&, const Value&)>& visit) const;

  // From a number of ticks. The time counts from 1970.
  Nanoseconds time(const Value& ticks) const;
  Nanoseconds duration(const Value& ticks) const;

 private:
  uint64_t read_header(ByteReader header);
  std::vector<ByteReader> scan(ByteReader body);
  void read_constants(ByteReader checkpoint);
  Nanoseconds to_nanoseconds(Int128 ticks, Nanoseconds since, uint64_t offset) const;

  Nanoseconds start_time_ = 0;
  int64_t start_ticks_ = 0;
  int64_t ticks_per_second_ = 0;
  bool is_finished_ = false;
  ByteReader events_{std::string_view()};
  std::optional<Metadata> metadata_;
  Pools pools_;
  std::optional<Damage> fault_;
};

}  // namespace flamekit::jfr
