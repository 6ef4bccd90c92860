// A track's begins and ends in time order, in two or three bytes each, and a few more with tags.
//
// A tracer of calls writes hundreds of millions, and none can be matched before the last is read:
// magic-trace puts the outermost begins at the end. As SpanEvents they would take ten times the
// memory, and touching it would be most of the run.
#pragma once

#include <protozero/varint.hpp>

#include "base/large_vector.h"
#include "model/profile.h"

namespace flamekit {

class EdgeLog {
 public:
  explicit EdgeLog(bool keeps_tags) : keeps_tags_(keeps_tags) {}

  // `frame` is `kNo` for an end. Returns false, and adds nothing, if it is earlier than the last.
  bool add(Nanoseconds time, FrameId frame, TagSetId tags) {
    if (time < last_) return false;
    append(static_cast<uint64_t>(time) - static_cast<uint64_t>(last_));
    append(index_of(frame) + 1U);  // an end wraps around to 0
    if (keeps_tags_) append(index_of(tags));
    last_ = time;
    has_begins_ |= frame != kNo<FrameId>;
    return true;
  }

  // Calls `visit(time, frame, tags)` for each.
  template <class Visit>
  void for_each(Visit visit) const {
    auto time = static_cast<uint64_t>(kNoTime);
    const char* const end = bytes_.data() + bytes_.size();
    for (const char* at = bytes_.data(); at != end;) {
      time += protozero::decode_varint(&at, end);
      const auto frame = static_cast<uint32_t>(protozero::decode_varint(&at, end)) - 1U;
      const TagSetId tags =
          keeps_tags_ ? id_at<TagSetId>(protozero::decode_varint(&at, end)) : kNoTags;
      visit(static_cast<Nanoseconds>(time), id_at<FrameId>(frame), tags);
    }
  }

  bool has_begins() const { return has_begins_; }

 private:
  void append(uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_.push_back(static_cast<char>(number | 0x80));
    bytes_.push_back(static_cast<char>(number));
  }

  LargeVector<char> bytes_;
  Nanoseconds last_ = kNoTime;
  bool keeps_tags_;
  bool has_begins_ = false;
};

}  // namespace flamekit
