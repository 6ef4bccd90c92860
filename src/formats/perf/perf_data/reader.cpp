#include "formats/perf/perf_data/reader.h"

#include "formats/perf/perf_data/compressed_records.h"
#include "formats/perf/perf_data/features.h"
#include "formats/perf/perf_data/file_header.h"
#include "io/byte_stream.h"
#include "sampling/perf/record_feed.h"

namespace flamekit::perf_data {

using sampling::Event;
using sampling::EventId;
using sampling::EventTable;
using sampling::Machine;
using sampling::RecordFeed;
using sampling::RecordHeader;
using sampling::RecordType;

namespace {

constexpr size_t kPipeHeaderBytes = 16;

constexpr Reason kHardwareTrace{
    Severity::skipped, "hardware-trace", "the recording has a hardware trace, such as Intel PT",
    "let perf decode it: perf script --itrace=i100usg -i FILE | flamekit"};

Confidence recognise(std::string_view head) {
  const bool has_magic =
      head.starts_with("PERFILE2") || head.starts_with("2ELIFREP") || head.starts_with("PERFFILE");
  return has_magic ? Confidence::certain : Confidence::none;
}

// The oldest magic is the same in both byte orders, but the header's size is always small.
std::endian byte_order_of(std::string_view head) {
  return head[8] == '\0' && head[15] != '\0' ? std::endian::big : std::endian::little;
}

// Walks the records, and deals with those that perf adds to the kernel's.
class RecordWalker {
 public:
  RecordWalker(ReadContext& context, std::endian order)
      : context_(context),
        order_(order),
        stream_(context.input),
        session_(machine_, context.options.sampling(), context.profile, context.diagnostics),
        feed_(events_, machine_, session_, context.diagnostics) {}

  void read(bool is_pipe) {
    machine_.dates.file = status_of_input(context_.input.name());
    context_.salvage([&] {
      const DataSection data = is_pipe ? DataSection{kPipeHeaderBytes}
                                       : read_file_header(context_, order_, events_, machine_);
      skip(data.start);
      while (data.end == UINT64_MAX ? !stream_.at_end() : stream_.offset() < data.end)
        read_record();
      if (compressed_ && compressed_->is_inside_record()) throw Damage::cut_off(stream_.offset());
    });
    feed_.finish();
  }

 private:
  void skip(uint64_t size) {
    while (size > 0) size -= stream_.record(std::min<uint64_t>(size, UINT16_MAX)).size();
  }

  void read_record() {
    ByteReader start(stream_.peek(RecordHeader::kBytes), stream_.offset(), order_);
    const RecordHeader header = RecordHeader::read(start);
    ByteReader body = stream_.record(header.size, order_);
    body.bytes(RecordHeader::kBytes);
    switch (header.type) {
      case RecordType::compressed: return unpack(body);
      case RecordType::compressed_with_size: return unpack(body.record(body.read<uint64_t>()));
      // These two are followed by a payload that their size leaves out.
      case RecordType::tracing_data: return skip(body.read<uint32_t>());
      case RecordType::hardware_trace:
        context_.diagnostics.report(kHardwareTrace, Place::byte(body.offset()));
        return skip(body.read<uint64_t>());
      default: return apply(header, body);
    }
  }

  void unpack(ByteReader piece) {
    if (!compressed_) {
      compressed_.emplace(order_, context_.input.limits(),
                          [this](const auto& header, auto body) { apply(header, body); });
    }
    compressed_->add(piece);
  }

  void apply(const RecordHeader& header, ByteReader body) {
    if (header.type < RecordType::attributes) return feed_.add(header, body);
    switch (header.type) {
      case RecordType::finished_round: return feed_.end_round();
      case RecordType::hardware_trace_error: return feed_.losses().add(header, body);
      case RecordType::attributes: return add_event(body);
      case RecordType::build_id: return read_build_id(header, body, machine_);
      case RecordType::event_update: return read_event_update(body, events_);
      case RecordType::feature: {
        const auto feature = static_cast<Feature>(body.read<uint64_t>());
        return read_feature(feature, body, machine_, events_);
      }
      default: return;  // indexes and topology
    }
  }

  void add_event(ByteReader body) {
    constexpr uint32_t kFirstAttributeBytes = 64;
    ByteReader size_field = body;
    size_field.bytes(4);
    const uint32_t size = std::max(size_field.read<uint32_t>(), kFirstAttributeBytes);
    const EventId event = events_.add(Event::parse(body.bytes(size), order_));
    while (body.size() >= 8) events_.add_kernel_id(event, body.read<uint64_t>());
  }

  ReadContext& context_;
  std::endian order_;
  ByteStream stream_;
  EventTable events_;
  Machine machine_;
  sampling::Session session_;
  RecordFeed feed_;
  std::optional<CompressedRecords> compressed_;
};

void read(ReadContext& context) {
  const std::string_view head = context.input.head();
  if (recognise(head) == Confidence::none || head.size() < kPipeHeaderBytes) {
    context.fail({}, "this does not start as perf.data does; copy the file again");
  }
  const std::endian order = byte_order_of(head);
  const bool is_pipe = ByteReader(head.substr(8), 0, order).read<uint64_t>() == kPipeHeaderBytes;
  RecordWalker(context, order).read(is_pipe);
}

}  // namespace

const Reader kReader{recognise, read, Content::binary};

}  // namespace flamekit::perf_data
