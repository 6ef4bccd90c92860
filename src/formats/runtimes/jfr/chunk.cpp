#include "formats/runtimes/jfr/chunk.h"

#include <fmt/format.h>

namespace flamekit::jfr {
namespace {

constexpr uint64_t kHeaderBytes = 68;

}  // namespace

Chunk::Chunk(ByteStream& stream) {
  const uint64_t size = read_header(stream.record(kHeaderBytes, std::endian::big));
  const ByteReader body(stream.peek(size).substr(0, size), stream.offset());
  stream.skip(body.size());
  const std::vector<ByteReader> checkpoints = scan(body);
  if (body.size() < size && !fault_) fault_ = Damage::cut_off(stream.offset());
  if (body.size() == size && fault_ && fault_->is_cut_off()) {
    fault_ = Damage(fault_->offset(), "an event runs past the end of its chunk");
  }
  if (!metadata_) throw Damage(fault_.value_or(Damage(body.offset(), "a chunk has no metadata")));

  for (const ByteReader& checkpoint : checkpoints) {
    try {
      read_constants(checkpoint);
    } catch (const Damage& damage) {
      if (!fault_) fault_ = damage;
    }
  }
}

// Returns the size of what follows it.
uint64_t Chunk::read_header(ByteReader header) {
  const uint64_t start = header.offset();
  if (header.bytes(kMagic.size()) != kMagic) throw Damage(start, "no chunk starts here");
  const auto major = header.read<uint16_t>();
  const auto minor = header.read<uint16_t>();
  if (major != 1 && major != 2) {
    throw Damage(start, fmt::format("a chunk has version {}.{}, not 1 or 2", major, minor));
  }
  const auto size = header.read<uint64_t>();
  // Where the constants and the metadata are. A scan finds them too, and in a cut-off chunk.
  header.bytes(16);
  start_time_ = header.read<int64_t>();
  header.read<int64_t>();  // the duration
  start_ticks_ = header.read<int64_t>();
  ticks_per_second_ = header.read<int64_t>();
  is_finished_ = header.read<uint8_t>() == 0;
  if (size < kHeaderBytes) throw Damage(start, "a chunk is shorter than its header");
  if (ticks_per_second_ <= 0) throw Damage(start, "a chunk's clock has no rate");
  return size - kHeaderBytes;
}

// Finds the whole events and the metadata, and returns the events that hold constants.
std::vector<ByteReader> Chunk::scan(ByteReader body) {
  std::vector<ByteReader> checkpoints;
  std::optional<ByteReader> metadata;
  ByteReader rest = body;
  uint64_t end = body.offset();
  try {
    for (; !rest.empty(); end = rest.offset()) {
      const RawEvent event = read_event(rest);
      if (event.type == kMetadataEvent) metadata = event.fields;  // the last has every type
      if (event.type == kCheckpointEvent) checkpoints.push_back(event.fields);
    }
  } catch (const Damage& damage) {
    fault_ = damage;
  }
  events_ = body.record(end - body.offset());
  if (metadata) metadata_.emplace(*metadata);
  return checkpoints;
}

void Chunk::read_constants(ByteReader checkpoint) {
  for (int i = 0; i < 3; ++i) read_varint(checkpoint);  // its time, duration and link
  checkpoint.bytes(1);                                  // its purpose
  for (uint64_t pools = read_varint(checkpoint); pools > 0; --pools) {
    const Type* const held = type(read_varint(checkpoint));
    if (held == nullptr) checkpoint.fail("a pool of constants is of no known type");
    for (uint64_t entries = read_varint(checkpoint); entries > 0; --entries) {
      const uint64_t key = read_varint(checkpoint);
      const ByteReader entry = checkpoint;
      skip_value(checkpoint, {held});
      pools_.insert_or_assign({held->id, key}, entry);
    }
  }
}

void Chunk::for_each_event(const std::function<void(const Type&, const Value&)>& visit) const {
  std::optional<uint64_t> first_unknown;
  for (ByteReader rest = events_; !rest.empty();) {
    const RawEvent event = read_event(rest);
    if (event.type == kMetadataEvent || event.type == kCheckpointEvent) continue;
    if (const Type* const known = type(event.type)) {
      visit(*known, Value(pools_, {known}, event.fields));
    } else if (!fault_ && !first_unknown) {
      first_unknown = event.fields.offset();
    }
  }
  // Only now, since its size still led to the next event.
  if (first_unknown) throw Damage(*first_unknown, "an event is of no known type");
}

Nanoseconds Chunk::time(const Value& ticks) const {
  return to_nanoseconds(Int128{ticks.integer()} - start_ticks_, start_time_, ticks.offset());
}

Nanoseconds Chunk::duration(const Value& ticks) const {
  return to_nanoseconds(ticks.integer(), 0, ticks.offset());
}

Nanoseconds Chunk::to_nanoseconds(Int128 ticks, Nanoseconds since, uint64_t offset) const {
  const Int128 time = since + ticks * 1'000'000'000 / ticks_per_second_;
  if (time <= INT64_MIN || time > INT64_MAX) throw Damage(offset, "a time is out of range");
  return static_cast<Nanoseconds>(time);
}

}  // namespace flamekit::jfr
