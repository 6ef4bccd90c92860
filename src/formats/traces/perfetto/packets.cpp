#include "formats/traces/perfetto/packets.h"

#include "formats/traces/perfetto/fields.h"
#include "io/byte_stream.h"
#include "io/decompress.h"
#include "io/transcode.h"

namespace flamekit::perfetto {
namespace {

constexpr char kPacketKey = '\n';  // field 1, with a length
constexpr size_t kMostHeaderBytes = 1 + protobuf::kMostVarintBytes;
constexpr uint64_t kMostPacketBytes = uint64_t{256} << 20;  // Perfetto's own limit

// Takes a packet's key and size, and returns the size.
uint64_t take_header(ByteReader& bytes) {
  if (bytes.read<char>() != kPacketKey) throw Damage(bytes.offset() - 1, "no packet starts here");
  uint64_t size = 0;
  for (unsigned shift = 0; shift < 63; shift += 7) {
    const auto byte = bytes.read<uint8_t>();
    size |= uint64_t{byte & 0x7fU} << shift;
    if (size > kMostPacketBytes) break;
    if (byte < 0x80) return size;
  }
  bytes.fail("a packet's size is out of range");
}

std::string_view take_packet(ByteStream& stream) {
  ByteReader header(stream.peek(kMostHeaderBytes), stream.offset());
  const uint64_t size = take_header(header);
  const uint64_t header_size = header.offset() - stream.offset();
  return stream.record(header_size + size).rest().substr(header_size);
}

bool is_telling(const Field& field) {
  using namespace trace_packet;
  switch (field.number) {
    case kTimestamp:
    case kSequenceId: return !field.has_bytes();
    case kClockSnapshot:
    case kTrackEvent:
    case kTraceConfig:
    case kCompressedPackets:
    case kTrackDescriptor:
    case kZstdPackets: return field.has_bytes();
    default: return false;
  }
}

// How much of a head is packets.
struct Survey {
  bool has_telling_field = false;
  bool is_all_packets = false;
  size_t whole_packets = 0;
};

Survey survey(std::string_view head) {
  Survey found;
  try {
    for (ByteReader bytes(head); !bytes.empty();) {
      const uint64_t size = take_header(bytes);
      if (size > bytes.size()) {
        // Compressed packets can be larger than the head.
        const uint32_t first = protobuf::first_field_number(bytes.rest());
        found.has_telling_field |=
            first == trace_packet::kZstdPackets || first == trace_packet::kCompressedPackets;
        return found;
      }
      bool is_told = found.has_telling_field;
      for (const Field& field : Message(bytes.bytes(size))) is_told |= is_telling(field);
      found.has_telling_field = is_told;
      ++found.whole_packets;
    }
    found.is_all_packets = true;
  } catch (const Damage&) {
  } catch (const protobuf::Malformed&) {
  }
  return found;
}

class ViewSource final : public Source {
 public:
  explicit ViewSource(std::string_view bytes) : rest_(bytes) {}

  size_t read(std::span<char> buffer) override {
    const size_t count = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
};

// Runs `read`, whose fault leaves the packets after it readable.
template <class Read>
void contain_damage(Diagnostics& diagnostics, Place place, Read read) {
  try {
    read();
  } catch (const Damage& damage) {
    diagnostics.report(kDamaged, place, damage.what());
  } catch (const protobuf::Malformed&) {
    diagnostics.report(kDamaged, place, "a packet is not valid protobuf");
  }
}

// Perfetto never compresses them twice, so nothing recurses.
void visit_compressed(const Field& field, Place place, const ReadContext& context,
                      const PacketVisitor& visit, uint64_t& unpacked_bytes) {
  auto source = std::make_unique<PeekableSource>(std::make_unique<ViewSource>(field.bytes));
  const bool is_zlib = field.number == trace_packet::kCompressedPackets;
  if (!is_zlib && find_compression(*source) != "zstd") {
    throw Damage(place.position, "the zstd data is damaged");
  }
  const Limits& limits = context.input.limits();
  Input input(is_zlib ? decompress_zlib(std::move(source)) : decompress(std::move(source)), "",
              limits);
  for (ByteStream stream(input, size_t{16} * 1024); !stream.at_end();) {
    const uint64_t start = stream.offset();
    const Message packet(take_packet(stream));
    unpacked_bytes += stream.offset() - start;
    limits.check_unpacked(place.position + field.bytes.size(), unpacked_bytes);
    contain_damage(context.diagnostics, place, [&] { visit(packet, place); });
  }
  if (const auto fault = input.fault()) throw Damage(place.position, fault->cause);
}

}  // namespace

Confidence recognise(std::string_view head) {
  const Survey found = survey(head);
  // Text that starts with an empty line can pass for one packet.
  const bool is_trace = found.has_telling_field &&
                        (found.is_all_packets || found.whole_packets > 1 || !looks_like_text(head));
  return is_trace ? Confidence::certain : Confidence::none;
}

void for_each_packet(ReadContext& context, const PacketVisitor& visit) {
  uint64_t unpacked_bytes = 0;
  for (ByteStream stream(context.input, context.options.block_bytes); !stream.at_end();) {
    const Place place = Place::byte(stream.offset());
    const Message packet(take_packet(stream));
    contain_damage(context.diagnostics, place, [&] {
      for (const Field& field : packet) {
        if (field.number == trace_packet::kCompressedPackets ||
            field.number == trace_packet::kZstdPackets) {
          return visit_compressed(field, place, context, visit, unpacked_bytes);
        }
      }
      visit(packet, place);
    });
  }
}

}  // namespace flamekit::perfetto
