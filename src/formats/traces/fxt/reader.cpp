#include "formats/traces/fxt/reader.h"

#include "formats/traces/fxt/record_reader.h"
#include "io/byte_stream.h"

namespace flamekit::fxt {
namespace {

std::optional<std::endian> byte_order_of(std::string_view head) {
  if (head.size() < kWordBytes) return std::nullopt;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    if (ByteReader(head, 0, order).read<uint64_t>() == kMagic) return order;
  }
  return std::nullopt;
}

Confidence recognise(std::string_view head) {
  return byte_order_of(head) ? Confidence::certain : Confidence::none;
}

// A large record is a blob of up to 32 GiB, so it is never held whole. False if it is cut off.
bool skip_bytes(ByteStream& stream, uint64_t size) {
  while (size > 0) {
    const size_t count = std::min<uint64_t>(size, stream.peek(1).size());
    if (count == 0) return false;
    stream.skip(count);
    size -= count;
  }
  return true;
}

void read_records(ReadContext& context, std::endian order, RecordReader& records) {
  ByteStream stream(context.input, context.options.block_bytes);
  while (!stream.at_end()) {
    const uint64_t start = stream.offset();
    const auto header = ByteReader(stream.peek(kWordBytes), start, order).read<uint64_t>();
    const bool is_large = record_bits::kType.of(header) == RecordType::large;
    const uint64_t words = (is_large ? record_bits::kLargeWords : record_bits::kWords).of(header);
    if (words == 0) throw Damage(start, "a record has no length");

    ByteReader record = stream.record((is_large ? 1 : words) * kWordBytes, order);
    record.bytes(kWordBytes);
    if (is_large && !skip_bytes(stream, (words - 1) * kWordBytes)) throw Damage::cut_off(start);
    try {
      records.read(header, record);
    } catch (const Damage& damage) {
      // Its length still leads to the next record.
      context.diagnostics.report(kDamaged, Place::byte(start), damage.what());
    }
  }
}

void read(ReadContext& context) {
  const std::optional<std::endian> order = byte_order_of(context.input.head());
  if (!order) {
    context.fail(Place::byte(0), "not a Fuchsia trace: its magic number is missing; drop --from");
  }
  RecordReader records(context);
  context.salvage([&] { read_records(context, *order, records); });
  records.finish();
}

}  // namespace

const Reader kReader{recognise, read, Content::binary};

}  // namespace flamekit::fxt
