#include "formats/runtimes/jfr/reader.h"

#include <set>

#include "base/text.h"
#include "formats/runtimes/jfr/constants.h"
#include "formats/runtimes/jfr/metrics.h"

namespace flamekit::jfr {
namespace {

constexpr Reason kTruncatedStacks{Severity::warning, "jfr-truncated-stacks",
                                  "the JVM left out the root of a deep stack",
                                  "record with -XX:FlightRecorderOptions:stackdepth=2048"};
constexpr Reason kMissingConstants{Severity::warning, "jfr-missing-stacks",
                                   "the recording lacks an event's stack, or a method in it",
                                   "it counts as [no stack] or [unknown]"};
constexpr Reason kOtherEvents{Severity::note, "jfr-other-events",
                              "passed over other events that have stacks", ""};

constexpr std::string_view kOldVersion{"FLR\0\0\0", 6};

class RecordingReader {
 public:
  explicit RecordingReader(ReadContext& context)
      : context_(context), metrics_(context.profile, settings_) {}

  void read() {
    ByteStream stream(context_.input);
    if (stream.peek(kOldVersion.size()).starts_with(kOldVersion)) {
      context_.fail(
          {}, "this is the format of Oracle's JDK 7 and 8; record with OpenJDK 8u272 or later");
    }
    context_.salvage([&] { read_chunks(stream); });
    metrics_.choose_default();
    report_other_events();
  }

 private:
  // A fault within a chunk leaves the next one readable.
  void read_chunks(ByteStream& stream) {
    while (!stream.at_end()) {
      const Chunk chunk(stream);
      context_.salvage([&] { settings_.update(chunk); });
      context_.salvage([&] { read_events(chunk); });
      if (chunk.fault()) context_.salvage([&] { throw Damage(*chunk.fault()); });
      // A JVM that was killed leaves events after the last that its header counts.
      if (!chunk.is_finished() && !stream.peek(kMagic.size()).starts_with(kMagic)) {
        throw Damage::cut_off(stream.offset());
      }
    }
  }

  void read_events(const Chunk& chunk) {
    Constants constants(context_.profile, settings_.pid());
    chunk.for_each_event([&](const Type& type, const Value& event) {
      if (const EventKind* const kind = find_event_kind(type.name)) {
        read_sample(chunk, constants, *kind, event);
      } else if (event["stackTrace"].resolved().exists()) {
        other_types_.emplace(type.name);
        ++other_events_;
      }
    });
  }

  void read_sample(const Chunk& chunk, Constants& constants, const EventKind& kind,
                   const Value& event) {
    const Trace trace = constants.trace(event["stackTrace"]);
    if (!trace.is_whole && chunk.fault()) return;  // its stack was in the part that is lost
    if (!trace.is_whole)
      context_.diagnostics.report(kMissingConstants, Place::byte(event.offset()));
    if (trace.is_truncated) context_.diagnostics.report(kTruncatedStacks);

    const Value sampled = event["sampledThread"];
    Sample sample{.stack = trace.stack,
                  .track = constants.track(sampled.exists() ? sampled : event["eventThread"]),
                  .time = chunk.time(event["startTime"])};
    if (!kind.class_field.empty()) {
      const FrameId leaf = constants.class_frame(event[kind.class_field]);
      if (leaf != kNo<FrameId>) sample.stack = context_.profile.stack(sample.stack, leaf);
    }
    metrics_.add(chunk, kind, event, sample);
  }

  void report_other_events() {
    constexpr size_t kMostNamed = 4;
    if (other_events_ == 0) return;
    std::vector<std::string_view> names(other_types_.begin(), other_types_.end());
    if (names.size() > kMostNamed) {
      names.resize(kMostNamed);
      names.back() = "…";
    }
    context_.diagnostics.report(kOtherEvents, {}, join(names, ", "), other_events_);
  }

  ReadContext& context_;
  Settings settings_;
  Metrics metrics_;
  std::set<std::string> other_types_;
  uint64_t other_events_ = 0;
};

Confidence recognise(std::string_view head) {
  return head.starts_with(kMagic) ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) { RecordingReader(context).read(); }

}  // namespace

const Reader kReader{recognise, read, Content::binary};

}  // namespace flamekit::jfr
