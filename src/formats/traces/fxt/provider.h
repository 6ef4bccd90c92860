// What one provider's records refer to: its strings, threads and clock. A slot can be written
// again, so a reference means something only until the next record.
#pragma once

#include <string>
#include <string_view>

#include "base/bytes.h"
#include "formats/traces/fxt/layout.h"
#include "model/diagnostics.h"
#include "model/profile.h"

namespace flamekit::fxt {

// Takes the padding too.
inline std::string_view take_text(ByteReader& record, size_t size) {
  return record.bytes(padded(size)).substr(0, size);
}

struct Thread {
  bool is_defined() const { return pid != kUnknownTaskId; }

  int64_t pid = kUnknownTaskId;
  int64_t tid = kUnknownTaskId;
  TrackId track = kNo<TrackId>;  // until it has an event
};

class Provider {
 public:
  explicit Provider(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void read_initialization(ByteReader& record);
  void read_string(uint64_t header, ByteReader& record);
  void read_thread(uint64_t header, ByteReader& record);

  // These take what they need from `record`.
  Nanoseconds time(ByteReader& record) const {
    const auto ticks = record.read<uint64_t>();
    const bool is_plain = ticks_per_second_ == kNanosecondsPerSecond && ticks <= INT64_MAX;
    return is_plain ? static_cast<Nanoseconds>(ticks) : scale(ticks, record.offset());
  }

  Thread& thread(ThreadRef ref, ByteReader& record) {
    if (ref == kInlineThread) return inline_thread(record);
    if (ref >= threads_.size()) add_threads_up_to(ref);
    return threads_[ref];
  }

  std::string_view string(StringRef ref, ByteReader& record) const;

  // The frame of an event, if `remember_frame` was told it and neither string has changed since.
  // Else `kNo`. This spares most events the hashing of their names.
  FrameId known_frame(StringRef category, StringRef name) const {
    const auto slot = strings_.find(name);
    const bool is_known = slot != strings_.end() && slot->second.category == version_of(category);
    return is_known ? slot->second.frame : kNo<FrameId>;
  }

  void remember_frame(StringRef category, StringRef name, FrameId frame);

 private:
  // Tells each text that was ever in the table from all others. The empty string's is 0.
  using Version = uint64_t;
  static constexpr Version kNotInTable = UINT64_MAX;

  struct StringSlot {
    uint32_t text = 0;  // in `texts_`, which keeps the slots small
    FrameId frame = kNo<FrameId>;
    Version version = 0;
    Version category = 0;  // that `frame` was made with
  };

  Version version_of(StringRef ref) const {
    if (ref == 0) return 0;
    const auto slot = strings_.find(ref);
    return slot == strings_.end() ? kNotInTable : slot->second.version;
  }

  Nanoseconds scale(uint64_t ticks, uint64_t offset) const;
  Thread& inline_thread(ByteReader& record);
  void add_threads_up_to(ThreadRef ref);

  Diagnostics& diagnostics_;
  uint64_t ticks_per_second_ = kNanosecondsPerSecond;
  HashMap<StringRef, StringSlot> strings_;
  std::vector<std::string> texts_;
  Version last_version_ = 0;
  std::vector<Thread> threads_{Thread{}};  // the first is the last one that was inline
};

}  // namespace flamekit::fxt
