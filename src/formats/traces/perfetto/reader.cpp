#include "formats/traces/perfetto/reader.h"

#include "base/text.h"
#include "formats/shared/spans/recording_losses.h"
#include "formats/traces/perfetto/chrome_events.h"
#include "formats/traces/perfetto/fields.h"
#include "formats/traces/perfetto/packets.h"
#include "formats/traces/perfetto/samples.h"
#include "formats/traces/perfetto/track_events.h"

namespace flamekit::perfetto {
namespace {

constexpr Reason kLostPackets{Severity::warning, "lost-packets",
                              "packets were lost while recording", "record with a larger buffer"};
constexpr Reason kLostState{
    Severity::skipped, "lost-state", "skipped a packet whose names or clock were lost",
    "record with a larger buffer, or set incremental_state_config.clear_period_ms"};

// The parts of a packet, which have to be read in this order whatever their order in it.
struct Packet {
  SequenceId sequence = 0;
  bool clears_state = false;
  bool needs_state = false;
  bool follows_loss = false;
  bool is_first = false;
  std::optional<Message> defaults;
  std::optional<Message> interned;
  std::optional<Message> snapshot;
  std::optional<ClockId> clock;
  std::optional<uint64_t> timestamp;
  Field content;
};

Packet take_apart(Message message) {
  using namespace trace_packet;
  constexpr uint64_t kClearsFlag = 1;
  constexpr uint64_t kNeedsFlag = 2;
  Packet packet;
  for (const Field& field : message) {
    switch (field.number) {
      case kSequenceId: packet.sequence = field.value; break;
      case kSequenceFlags:
        packet.clears_state |= (field.value & kClearsFlag) != 0;
        packet.needs_state = (field.value & kNeedsFlag) != 0;
        break;
      case kStateCleared: packet.clears_state |= field.value != 0; break;
      case kPreviousDropped: packet.follows_loss = field.value != 0; break;
      case kFirstOnSequence: packet.is_first = field.value != 0; break;
      case kDefaults: packet.defaults = Message(field); break;
      case kInternedData: packet.interned = Message(field); break;
      case kClockSnapshot: packet.snapshot = Message(field); break;
      case kClockId: packet.clock = field.value; break;
      case kTimestamp: packet.timestamp = field.value; break;
      default:
        if (field.has_bytes()) packet.content = field;
    }
  }
  return packet;
}

// What to call content that is not read. Empty for what only describes the recording.
std::string_view unread_kind(const Field& content) {
  using namespace trace_packet;
  switch (content.number) {
    case kFtrace: return "ftrace and atrace events";
    case kEtw: return "ETW events";
    case kHeapProfile: return "heap profiles";
    case kHeapGraph: return "heap graphs";
    case kStackSample: return "StackSample packets";
    case kAndroidLog: return "Android logs";
    case kFrameTimeline: return "frame timelines";
    case kSystemStatistics:
    case kProcessStatistics: return "system statistics";
    case kCompressedPackets:
    case kZstdPackets: return "packets that are compressed twice";
    default:
      return content.number == 0 || std::ranges::count(kAboutRecording, content.number) > 0
                 ? ""
                 : "packets of other kinds";
  }
}

void report_losses(Message statistics, Place place, Diagnostics& diagnostics) {
  constexpr uint64_t kFlushFailed = 2;
  for (const Field& buffer : statistics) {
    if (buffer.number != trace_statistics::kBuffer) continue;
    for (const LossCounter& counter : kBufferLosses) {
      counter.report(Message(buffer).integer(counter.field), place, diagnostics);
    }
  }
  for (const LossCounter& counter : kServiceLosses) {
    counter.report(statistics.integer(counter.field), place, diagnostics);
  }
  kFinalFlush.report(statistics.integer(kFinalFlush.field) == kFlushFailed ? 1 : 0, place,
                     diagnostics);
}

class TraceReader {
 public:
  explicit TraceReader(ReadContext& context) : context_(context) {}

  void read() {
    context_.salvage([&] {
      for_each_packet(context_,
                      [&](Message packet, Place place) { read_packet(take_apart(packet), place); });
    });
    unread_.report(context_.diagnostics);
    chrome_events_.read_json();
    tracks_.finish();
    chrome_events_.finish();
    samples_.finish();
    tracks_.threads().finish();
    // A process tree leaves out the main threads.
    context_.profile.rename_tracks([](ThreadInfo& track) {
      if (track.kind == TrackKind::thread && track.name.empty() && track.tid == track.pid) {
        track.name = base_name(track.process_name);
      }
    });
  }

 private:
  Sequence& sequence_of(const Packet& packet, Place place) {
    const auto [entry, is_new] = sequences_.try_emplace(packet.sequence, context_.diagnostics);
    Sequence& sequence = entry->second;
    // The service cannot know what came before a sequence's first packet, and flags that too.
    if (packet.follows_loss && !is_new && !packet.is_first) {
      context_.diagnostics.report(kLostPackets, place);
    }
    if (packet.follows_loss && !packet.is_first) samples_.note_loss(packet.sequence);
    if (packet.clears_state) sequence = Sequence(context_.diagnostics);
    if (packet.clears_state || packet.follows_loss) sequence.is_whole = packet.clears_state;
    return sequence;
  }

  void read_packet(const Packet& packet, Place place) {
    Sequence& sequence = sequence_of(packet, place);
    if (packet.defaults) sequence.read_defaults(*packet.defaults);
    if (packet.interned) sequence.read_interned(*packet.interned);
    if (packet.snapshot) clocks_.read_snapshot(*packet.snapshot, packet.sequence);

    std::optional<Nanoseconds> time;
    if (packet.timestamp) {
      time = clocks_.convert(packet.clock.value_or(sequence.defaults.clock), packet.sequence,
                             *packet.timestamp);
    }
    if (read_description(packet, place, sequence)) return;
    if ((packet.needs_state && !sequence.is_whole) || (packet.timestamp && !time)) {
      if (packet.content.number != 0) context_.diagnostics.report(kLostState, place);
      return;
    }
    read_events(packet, time, sequence);
  }

  // Reads content that is good even where state was lost. Returns false for any other.
  bool read_description(const Packet& packet, Place place, Sequence& sequence) {
    const Message message(packet.content);
    switch (packet.content.number) {
      case trace_packet::kTraceStatistics:
        report_losses(message, place, context_.diagnostics);
        return true;
      case trace_packet::kChromeEvents:
        chrome_events_.read_bundle(message, packet.sequence, place);
        return true;
      case trace_packet::kTrackDescriptor:
        tracks_.read_track_descriptor(message);
        // Chromium's profiler counts time from its thread's track.
        if (const auto thread = message.find(track_descriptor::kThread);
            thread && Message(*thread).find(thread_descriptor::kReferenceMicroseconds)) {
          sequence.read_thread(Message(*thread));
        }
        return true;
      case trace_packet::kThreadDescriptor:
        tracks_.read_thread_descriptor(message);
        sequence.read_thread(message);
        return true;
      case trace_packet::kProcessDescriptor: tracks_.read_process_descriptor(message); return true;
      case trace_packet::kProcessTree: tracks_.read_process_tree(message); return true;
      case trace_packet::kModuleSymbols: samples_.read_symbols(message); return true;
      default: return false;
    }
  }

  void read_events(const Packet& packet, std::optional<Nanoseconds> time, Sequence& sequence) {
    const Message message(packet.content);
    switch (packet.content.number) {
      case trace_packet::kTrackEvent: return events_.read(message, time, sequence);
      case trace_packet::kPerfSample:
        return samples_.read_perf_sample(message, time.value_or(kNoTime), packet.sequence,
                                         sequence);
      case trace_packet::kStreamingProfile:
        return samples_.read_streaming_profile(message, clocks_, sequence);
      default:
        if (const auto kind = unread_kind(packet.content); !kind.empty()) unread_.add(kind);
    }
  }

  ReadContext& context_;
  UnreadKinds unread_;
  Clocks clocks_;
  std::map<SequenceId, Sequence> sequences_;
  Tracks tracks_{context_};
  TrackEvents events_{context_, tracks_, clocks_, unread_};
  ChromeEvents chrome_events_{context_, tracks_, clocks_, unread_};
  Samples samples_{context_, tracks_.threads(), unread_};
};

}  // namespace

const Reader kReader{recognise, [](ReadContext& context) { TraceReader(context).read(); },
                     Content::binary};

}  // namespace flamekit::perfetto
