#include "formats/traces/fxt/record_reader.h"

#include <fmt/format.h>

namespace flamekit::fxt {
namespace {

// magic-trace makes up a process, whose spans only frame what the program's threads did.
constexpr std::string_view kProcessOfHits = "Snapshot symbol hits";

// The library with which magic-trace writes, as other programs may.
constexpr std::string_view kJaneTracingProvider = "jane_tracing";

void skip_inline_string(StringRef ref, ByteReader& record) {
  if (ref >= kInlineString) take_text(record, ref - kInlineString);
}

std::vector<Argument> read_arguments(const Provider& provider, uint32_t count, ByteReader& record) {
  std::vector<Argument> arguments(count);
  for (Argument& argument : arguments) argument = read_argument(provider, record);
  return arguments;
}

const Argument* find_argument(const std::vector<Argument>& arguments, std::string_view name) {
  const auto found = std::ranges::find(arguments, name, &Argument::name);
  return found == arguments.end() ? nullptr : &*found;
}

FlowRole flow_role_of(EventType type) {
  if (type == EventType::flow_begin) return FlowRole::start;
  return type == EventType::flow_step ? FlowRole::step : FlowRole::terminate;
}

}  // namespace

RecordReader::RecordReader(ReadContext& context) : context_(context), profile_(context.profile) {
  switch_provider(0);
}

void RecordReader::switch_provider(uint32_t id) {
  provider_ = &providers_.try_emplace(id, context_.diagnostics).first->second;
}

inline TrackId RecordReader::track_of(Thread& thread) {
  if (thread.track == kNo<TrackId>) {
    thread.track = thread.pid == process_of_hits_ ? tracks_.add_async(thread.pid, "hits")
                                                  : tracks_.thread(thread.pid, thread.tid);
  }
  return thread.track;
}

inline FrameId RecordReader::read_frame(uint64_t header, ByteReader& record) {
  const StringRef category = event_bits::kCategory.of(header);
  const StringRef name = event_bits::kName.of(header);
  const FrameId known = provider_->known_frame(category, name);
  return known != kNo<FrameId> ? known : read_new_frame(header, record);
}

// magic-trace names the span of a call by its symbol, and gives the address first.
bool RecordReader::is_traced_call(uint64_t header, ByteReader arguments) const {
  if (!is_from_jane_tracing_ || event_bits::kArguments.of(header) == 0) return false;
  const Argument first = read_argument(*provider_, arguments);
  return first.type == ArgumentType::pointer && first.name == "address";
}

FrameId RecordReader::read_new_frame(uint64_t header, ByteReader& record) {
  const StringRef category = event_bits::kCategory.of(header);
  const StringRef name = event_bits::kName.of(header);
  const std::string_view category_text = provider_->string(category, record);
  const std::string_view name_text = provider_->string(name, record);
  const FrameId frame = category_text.empty() && is_traced_call(header, record)
                            ? profile_.symbol_frame({.symbol = name_text})
                            : frame_with_eio_waits(events_, name_text, category_text);
  if (category_text == kEioCategory && name_text == kEioContext) eio_context_frame_ = frame;
  if (category_text == kEioCategory && name_text == kEioDomainSpawn) eio_spawn_frame_ = frame;
  if (const Reason* loss = loss_marked_by(name_text, category_text)) loss_markers_[frame] = loss;
  provider_->remember_frame(category, name, frame);
  return frame;
}

inline TagSetId RecordReader::read_tags(uint64_t header, ByteReader& record) {
  TagSetId tags = kNoTags;
  for (uint32_t left = event_bits::kArguments.of(header); left > 0; --left) {
    if (profile_.needs().tags) {
      tags = add_tag(context_.tags, tags, read_argument(*provider_, record));
    } else {
      profile_.note({Detail::tags});
      skip_argument(record);
    }
  }
  return tags;
}

inline void RecordReader::read_begin(uint64_t header, ByteReader& record, Thread& thread,
                                     Nanoseconds time) {
  const TrackId track = track_of(thread);
  const FrameId frame = read_frame(header, record);
  if (!thread.is_defined()) end_checker_.begin(track, frame);
  if (frame == eio_context_frame_ && event_bits::kArguments.of(header) > 0) {
    ByteReader ahead = record;
    const uint64_t id = read_argument(*provider_, ahead).bits;
    return eio_contexts_.hold(track, {id, time, frame, read_tags(header, record)});
  }
  eio_contexts_.release(track);
  events_.begin(track, time, frame, read_tags(header, record));
}

inline void RecordReader::read_end(uint64_t header, ByteReader& record, Thread& thread,
                                   Nanoseconds time) {
  const TrackId track = track_of(thread);
  const StringRef name = event_bits::kName.of(header);
  skip_inline_string(event_bits::kCategory.of(header), record);
  if (thread.is_defined()) {
    skip_inline_string(name, record);
  } else if (const std::string_view text = provider_->string(name, record);
             !end_checker_.end(track, text)) {
    context_.diagnostics.report(kEndOfOtherSpan, Place::byte(record.offset()), excerpt(text));
  }
  eio_contexts_.release(track);
  events_.end(track, time, read_tags(header, record));
}

inline void RecordReader::read_complete(uint64_t header, ByteReader& record, Thread& thread,
                                        Nanoseconds time) {
  const FrameId frame = read_frame(header, record);
  const TagSetId tags = read_tags(header, record);
  if (loss_markers_.empty() || !loss_markers_.contains(frame)) {
    return events_.complete(track_of(thread), time, provider_->time(record), frame, tags);
  }
  // A gap is no work, so only its start is kept.
  context_.diagnostics.report(*loss_markers_.at(frame), Place::byte(record.offset()),
                              excerpt(profile_.profile().name_of(frame)));
  events_.instant(track_of(thread), time, frame, tags);
}

inline void RecordReader::read_instant(uint64_t header, ByteReader& record, Thread& thread,
                                       Nanoseconds time) {
  const FrameId frame = read_frame(header, record);
  ByteReader arguments = record;
  const TagSetId tags = read_tags(header, record);
  const TrackId track = track_of(thread);
  events_.instant(track, time, frame, tags);
  // A trace that flamekit wrote has this arrow already, as flow events.
  if (frame == eio_spawn_frame_ && event_bits::kArguments.of(header) > 0 && !is_own_file_) {
    eio_wakeups_.spawn_domain(thread.pid, read_argument(*provider_, arguments).bits, track, time);
  }
}

void RecordReader::read_event(uint64_t header, ByteReader& record) {
  const Nanoseconds time = provider_->time(record);
  Thread& thread = provider_->thread(event_bits::kThread.of(header), record);
  switch (event_bits::kType.of(header)) {
    case EventType::begin: return read_begin(header, record, thread, time);
    case EventType::end: return read_end(header, record, thread, time);
    case EventType::complete: return read_complete(header, record, thread, time);
    case EventType::instant: return read_instant(header, record, thread, time);
    case EventType::counter: return read_counter(header, record, thread, time);
    case EventType::async_begin:
    case EventType::async_instant:
    case EventType::async_end: return read_async(header, record, thread, time);
    case EventType::flow_begin:
    case EventType::flow_step:
    case EventType::flow_end: return read_flow(header, record, thread, time);
  }
  unread_.add("events of unknown types");
}

void RecordReader::read_async(uint64_t header, ByteReader& record, Thread& thread,
                              Nanoseconds time) {
  const EventType type = event_bits::kType.of(header);
  const FrameId frame = read_frame(header, record);
  const TagSetId tags = read_tags(header, record);
  const auto id = record.read<uint64_t>();
  const std::string_view name = profile_.profile().name_of(frame);
  if (is_own_file_) {
    const auto [entry, is_new] = own_async_tracks_.try_emplace({thread.pid, id});
    if (is_new) entry.value() = tracks_.add_async(thread.pid, name);
    if (type == EventType::async_begin) return events_.begin(entry->second, time, frame, tags);
    if (type == EventType::async_end) return events_.end(entry->second, time, tags);
    return events_.instant(entry->second, time, frame, tags);
  }
  if (type == EventType::async_instant) return events_.instant(track_of(thread), time, frame, tags);
  // An end belongs to the begin of its name, which need not be the innermost of its id.
  async_spans_.add({.phase = type == EventType::async_begin ? 'b' : 'e',
                    .is_id_local = true,
                    .time = time,
                    .pid = thread.pid,
                    .name = event_bits::kName.of(header) == 0 ? "" : name,
                    .category = profile_.profile().module_of(frame),
                    .id = std::to_string(id)},
                   frame, tags);
}

void RecordReader::read_flow(uint64_t header, ByteReader& record, Thread& thread,
                             Nanoseconds time) {
  skip_inline_string(event_bits::kCategory.of(header), record);
  const std::string_view name = provider_->string(event_bits::kName.of(header), record);
  for (uint32_t left = event_bits::kArguments.of(header); left > 0; --left) skip_argument(record);
  const auto id = record.read<uint64_t>();
  FlowEvents& flows = events_.flows();
  if (!flows.wants_event_at(time)) return;

  const auto async =
      own_async_tracks_.find(std::tuple(thread.pid, static_cast<uint64_t>(thread.tid)));
  const TrackId track = async == own_async_tracks_.end() ? track_of(thread) : async->second;
  eio_contexts_.release(track);
  const FlowPointId point = flows.add_point(time);
  events_.place_in_open_span(point, track);
  flows.link(point, {.id = id}, flow_role_of(event_bits::kType.of(header)), name);
}

void RecordReader::read_counter(uint64_t header, ByteReader& record, Thread& thread,
                                Nanoseconds time) {
  skip_inline_string(event_bits::kCategory.of(header), record);
  std::string name(provider_->string(event_bits::kName.of(header), record));
  const auto series = read_arguments(*provider_, event_bits::kArguments.of(header), record);
  // The id tells counters of one name apart, which their tracks already do if it is the thread's.
  const auto id = record.read<uint64_t>();
  if (id != 0 && id != static_cast<uint64_t>(thread.tid)) name += fmt::format(" {}", id);

  for (const Argument& argument : series) {
    if (const std::optional<Weight> value = argument.number()) {
      profile_.add({profile_.counter({track_of(thread), name, argument.name}), time, *value});
    } else {
      unread_.add("counter values that are not numbers");
    }
  }
}

void RecordReader::read_other(uint64_t header, ByteReader& record) {
  switch (record_bits::kType.of(header)) {
    case RecordType::metadata: return read_metadata(header, record);
    case RecordType::initialization: return provider_->read_initialization(record);
    case RecordType::string: return provider_->read_string(header, record);
    case RecordType::thread: return provider_->read_thread(header, record);
    case RecordType::user_object: return read_user_object(header, record);
    case RecordType::kernel_object: return read_kernel_object(header, record);
    case RecordType::log: return read_log(header, record);
    case RecordType::scheduling: return read_scheduling(header, record);
    case RecordType::profiler: return unread_.add("the CPU profiler's samples and mappings");
    case RecordType::blob:
    case RecordType::large: return unread_.add("blobs");
    default: return unread_.add("records of unknown types");
  }
}

void RecordReader::read_metadata(uint64_t header, const ByteReader& record) {
  const MetadataType type = metadata_bits::kType.of(header);
  if (type == MetadataType::provider_event && metadata_bits::kEvent.of(header) == 0) {
    context_.diagnostics.report(kBufferFull, Place::byte(record.offset() - kWordBytes));
  }
  if (type == MetadataType::provider_info || type == MetadataType::provider_section) {
    switch_provider(metadata_bits::kProvider.of(header));
  }
  if (type == MetadataType::provider_info) {
    const std::string_view name = record.rest().substr(0, metadata_bits::kNameSize.of(header));
    is_own_file_ = name == kOwnProvider;
    is_from_jane_tracing_ = name == kJaneTracingProvider;
  }
}

void RecordReader::read_kernel_object(uint64_t header, ByteReader& record) {
  const auto id = record.read<int64_t>();
  const std::string_view name = provider_->string(object_bits::kName.of(header), record);
  const auto arguments = read_arguments(*provider_, object_bits::kArguments.of(header), record);
  const ObjectType type = object_bits::kType.of(header);
  if (type == ObjectType::process) {
    const Argument* plain_name = find_argument(arguments, kPlainNameArgument);
    const Argument* metric = find_argument(arguments, kMetricArgument);
    const Argument* unit = find_argument(arguments, kUnitArgument);
    if (name == kProcessOfHits) process_of_hits_ = id;
    tracks_.name_process(id, plain_name != nullptr ? plain_name->text : name);
    if (metric != nullptr && unit != nullptr) events_.weigh_as(metric->text, unit->text);
  } else if (type != ObjectType::thread) {
    unread_.add("names of objects");
  } else if (const Argument* process = find_argument(arguments, kProcessArgument)) {
    tracks_.name_thread(static_cast<int64_t>(process->bits), id, name);
    eio_wakeups_.meet_thread(static_cast<int64_t>(process->bits), id, name);
  } else {
    names_without_process_[id] = name;
  }
}

void RecordReader::read_user_object(uint64_t header, ByteReader& record) {
  const auto pointer = record.read<uint64_t>();
  const ThreadRef ref = object_bits::kThread.of(header);
  // Inline, there is only a process, which holds no context.
  const TrackId track = ref == kInlineThread ? kNo<TrackId> : provider_->thread(ref, record).track;
  if (track == kNo<TrackId> ||
      !eio_contexts_.label(track, pointer,
                           provider_->string(object_bits::kName.of(header), record))) {
    unread_.add("names of objects");
  }
}

void RecordReader::read_scheduling(uint64_t header, ByteReader& record) {
  if (scheduling_bits::kType.of(header) == SchedulingType::thread_wakeup) {
    const Nanoseconds time = provider_->time(record);
    if (eio_wakeups_.wake(scheduling_bits::kCpu.of(header), record.read<uint64_t>(), time)) return;
  }
  unread_.add("scheduling records");
}

void RecordReader::read_log(uint64_t header, ByteReader& record) {
  const Nanoseconds time = provider_->time(record);
  Thread& thread = provider_->thread(log_bits::kThread.of(header), record);
  const std::string_view message = take_text(record, log_bits::kSize.of(header));
  const TagSetId tags = context_.tags.tag(kNoTags, {"message", message});
  events_.instant(track_of(thread), time, events_.frame("log", ""), tags);
}

void RecordReader::finish() {
  unread_.report(context_.diagnostics);
  eio_contexts_.release_all();
  async_spans_.finish(tracks_, events_);
  events_.finish();
  for (const Track& track : profile_.profile().tracks) {
    const auto name = names_without_process_.find(track.tid);
    if (name == names_without_process_.end()) continue;
    tracks_.name_thread(track.pid, track.tid, name->second);
  }
  tracks_.finish();
}

}  // namespace flamekit::fxt
