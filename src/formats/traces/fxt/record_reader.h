// Turns records into a profile's events and tracks.
#pragma once

#include <map>

#include "formats/shared/spans/async_spans.h"
#include "formats/shared/spans/trace_tracks.h"
#include "formats/shared/spans/unread_kinds.h"
#include "formats/traces/fxt/argument.h"
#include "formats/traces/fxt/eio.h"
#include "formats/traces/fxt/eio_wakeups.h"
#include "formats/traces/fxt/losses.h"

namespace flamekit::fxt {

class RecordReader {
 public:
  explicit RecordReader(ReadContext& context);

  // `record` is what follows the header. After Damage, the next record can still be read.
  void read(uint64_t header, ByteReader& record) {
    const bool is_event = record_bits::kType.of(header) == RecordType::event;
    is_event ? read_event(header, record) : read_other(header, record);
  }

  void finish();

 private:
  void read_event(uint64_t header, ByteReader& record);
  void read_begin(uint64_t header, ByteReader& record, Thread& thread, Nanoseconds time);
  void read_end(uint64_t header, ByteReader& record, Thread& thread, Nanoseconds time);
  void read_complete(uint64_t header, ByteReader& record, Thread& thread, Nanoseconds time);
  void read_instant(uint64_t header, ByteReader& record, Thread& thread, Nanoseconds time);
  void read_async(uint64_t header, ByteReader& record, Thread& thread, Nanoseconds time);
  void read_flow(uint64_t header, ByteReader& record, Thread& thread, Nanoseconds time);
  void read_counter(uint64_t header, ByteReader& record, Thread& thread, Nanoseconds time);
  FrameId read_frame(uint64_t header, ByteReader& record);
  FrameId read_new_frame(uint64_t header, ByteReader& record);
  bool is_traced_call(uint64_t header, ByteReader arguments) const;
  TagSetId read_tags(uint64_t header, ByteReader& record);

  void read_other(uint64_t header, ByteReader& record);
  void read_metadata(uint64_t header, const ByteReader& record);
  void read_kernel_object(uint64_t header, ByteReader& record);
  void read_user_object(uint64_t header, ByteReader& record);
  void read_scheduling(uint64_t header, ByteReader& record);
  void read_log(uint64_t header, ByteReader& record);

  void switch_provider(uint32_t id);
  TrackId track_of(Thread& thread);

  ReadContext& context_;
  ProfileBuilder& profile_;
  TraceEvents events_{context_};
  TraceTracks tracks_{profile_};
  AsyncSpans async_spans_{context_};
  EioContexts eio_contexts_{events_};
  EioWakeups eio_wakeups_{tracks_, events_};
  EndChecker end_checker_{profile_.profile()};
  UnreadKinds unread_;
  std::map<uint32_t, Provider> providers_;
  Provider* provider_ = nullptr;
  FrameId eio_context_frame_ = kNo<FrameId>;
  FrameId eio_spawn_frame_ = kNo<FrameId>;
  HashMap<FrameId, const Reason*> loss_markers_;
  std::optional<int64_t> process_of_hits_;
  bool is_from_jane_tracing_ = false;
  bool is_own_file_ = false;  // in which an id alone stands for an asynchronous track
  HashMap<std::tuple<int64_t, uint64_t>, TrackId> own_async_tracks_;  // by process and id
  HashMap<int64_t, std::string> names_without_process_;               // by thread id
};

}  // namespace flamekit::fxt
