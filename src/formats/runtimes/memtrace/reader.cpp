#include "formats/runtimes/memtrace/reader.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "formats/runtimes/memtrace/backtraces.h"
#include "formats/runtimes/memtrace/heap.h"
#include "io/byte_stream.h"

namespace flamekit::memtrace {
namespace {

constexpr Reason kForeignPacket{Severity::skipped, "memtrace-other-process",
                                "skipped a packet that another process wrote",
                                "start tracing after the program forks"};
constexpr Reason kClockSetBack{
    Severity::warning, "memtrace-clock", "the clock was set back during the recording",
    "the events kept their order, so only their times and lifetimes are off"};

struct TraceInfo {
  Sampling sampling;
  std::string executable;
  int64_t pid = 0;
};

// The first packet holds nothing else.
TraceInfo read_trace_info(ByteReader& bytes) {
  constexpr double kLeastRate = 1e-12;
  const PacketHeader header = read_packet_header(bytes);
  ByteReader event = bytes.record(header.content_bytes);
  if (read_event_header(event, header).code != EventCode::trace_info) {
    event.fail("the trace does not start with its description");
  }
  const auto rate = event.read<double>();
  const auto word_bits = event.read<uint8_t>();
  const bool is_rate = rate >= kLeastRate && rate <= 1;
  if (!is_rate) event.fail("the sampling rate is out of range");
  if (word_bits != 32 && word_bits != 64) event.fail("a word is neither 32 nor 64 bits");
  const std::string_view executable = event.zero_terminated();
  event.zero_terminated();  // the host
  event.zero_terminated();  // the runtime's parameters
  return {{rate, word_bits / 8}, std::string(base_name(executable)), event.read<int64_t>()};
}

class PacketReader {
 public:
  PacketReader(ReadContext& context, const TraceInfo& info)
      : context_(context), info_(info), locations_(context), heap_(context, info.sampling) {}

  void read(ByteStream& stream) {
    const uint64_t start = stream.offset();
    ByteReader bytes(stream.peek(kMostHeaderBytes), start);
    header_ = read_packet_header(bytes);
    stream.skip(bytes.offset() - start);
    if (header_.pid != info_.pid) {
      context_.diagnostics.report(kForeignPacket, Place::byte(start));
      stream.record(header_.content_bytes);
      return;
    }

    // A packet that is cut off still has whole events.
    const std::string_view rest = stream.peek(header_.content_bytes);
    const bool is_whole = rest.size() >= header_.content_bytes;
    ByteReader events =
        is_whole ? stream.record(header_.content_bytes) : ByteReader(rest, stream.offset());
    Domain& domain = domain_of_packet();
    if (!domain.backtraces.agrees_with(header_.cache_check)) {
      throw Damage(start, "a packet does not follow from those before it");
    }
    next_object_ = header_.first_object;
    while (!events.empty()) read_event(events, domain);
    if (!is_whole) throw Damage::cut_off(events.offset());
    if (next_object_ != header_.end_object) {
      throw Damage(start, "a packet has another number of allocations than it says");
    }
  }

  void finish() { heap_.finish(); }

 private:
  struct Domain {
    TrackId track;
    Backtraces backtraces;
    RecentFiles recent_files;
    Nanoseconds now = 0;
  };

  Domain& domain_of_packet() {
    const uint16_t id = header_.domain;
    if (const auto known = domains_.find(id); known != domains_.end()) return known->second;
    const TrackId track = context_.profile.thread({.name = fmt::format("domain {}", id),
                                                   .process_name = info_.executable,
                                                   .pid = info_.pid,
                                                   .tid = id});
    return domains_.emplace(id, Domain{track, {context_, locations_}}).first->second;
  }

  // memtrace reads the time of day. The heap sorts by time, and must not see an object collected
  // before it is allocated, so a domain's time stands still until that clock has caught up.
  Nanoseconds steady_time(const EventHeader& header, Domain& domain, uint64_t offset) {
    if (!header.is_in_packet || header.time < domain.now) {
      context_.diagnostics.report(kClockSetBack, Place::byte(offset));
    }
    return domain.now = std::max(domain.now, header.time);
  }

  void read_event(ByteReader& event, Domain& domain) {
    const uint64_t start = event.offset();
    const EventHeader header = read_event_header(event, header_);
    const EventCode code = header.code;
    if (code == EventCode::location) return locations_.define(event, domain.recent_files);
    const Nanoseconds time = steady_time(header, domain, start);
    switch (code) {
      case EventCode::promotion: return read_fate(event, HeapEvent::Kind::promotion, time);
      case EventCode::collection: return read_fate(event, HeapEvent::Kind::collection, time);
      default: break;
    }
    const bool is_short = code != EventCode::allocation;
    HeapEvent allocation = is_short ? short_allocation(code, event) : read_allocation(event);
    const uint64_t kept = read_varint(event);
    const size_t words = is_short ? event.read<uint8_t>() : event.read<uint16_t>();
    allocation.stack = domain.backtraces.read(event, kept, words);
    allocation.track = domain.track;
    allocation.object = next_object_++;
    allocation.time = time;
    heap_.add(allocation);
  }

  static HeapEvent short_allocation(EventCode code, const ByteReader& event) {
    if (code < EventCode::one_word || code > EventCode::sixteen_words) {
      event.fail("an event is of no known kind");
    }
    return {.samples = 1,
            .words = static_cast<uint64_t>(code) - static_cast<uint64_t>(EventCode::one_word) + 1};
  }

  static HeapEvent read_allocation(ByteReader& event) {
    const uint64_t words = read_varint(event);
    const uint64_t samples = read_varint(event);
    const auto area = event.read<Area>();
    if (samples > UINT32_MAX) event.fail("an allocation has too many samples");
    if (area > Area::external) event.fail("an allocation is in no known heap");
    return {.area = area, .samples = static_cast<uint32_t>(samples), .words = words};
  }

  // The distance is negative for an object that a domain has taken over from one that ended.
  void read_fate(ByteReader& event, HeapEvent::Kind kind, Nanoseconds time) {
    heap_.add({.kind = kind, .object = next_object_ - 1 - read_varint(event), .time = time});
  }

  ReadContext& context_;
  const TraceInfo& info_;
  Locations locations_;
  Heap heap_;
  std::map<uint16_t, Domain> domains_;
  PacketHeader header_;
  uint64_t next_object_ = 0;
};

// Every CTF stream has the same magic number.
Confidence recognise(std::string_view head) {
  try {
    ByteReader bytes(head);
    const PacketHeader header = read_packet_header(bytes);
    const bool is_described = read_event_header(bytes, header).code == EventCode::trace_info;
    return is_described ? Confidence::certain : Confidence::none;
  } catch (const Damage&) {
    return Confidence::none;
  }
}

void read(ReadContext& context) {
  constexpr size_t kMostPacketBytes = size_t{32} * 1024;
  ByteStream stream(context.input);
  TraceInfo info;
  ByteReader first(stream.peek(kMostPacketBytes));
  if (!context.salvage([&] { info = read_trace_info(first); })) return;
  stream.skip(first.offset());

  PacketReader packets(context, info);
  context.salvage([&] {
    while (!stream.at_end()) packets.read(stream);
  });
  packets.finish();
}

}  // namespace

const Reader kReader{recognise, read, Content::binary};

}  // namespace flamekit::memtrace
