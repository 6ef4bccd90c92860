// Spans and instants as markers, with their tags as fields.
#pragma once

#include <map>
#include <vector>

#include "formats/interchange/firefox/column_writer.h"

namespace flamekit::firefox {

// Real times have no place on a synthetic timeline.
bool becomes_markers(const SampleTable& table, const Provenance& provenance);

class MarkerWriter {
 public:
  struct Marker {
    Nanoseconds start;
    Nanoseconds end;  // `kNoTime` for an instant
    FrameId frame;
    TagSetId tags;
  };

  MarkerWriter(WriteContext& context, const Provenance& provenance);

  // An asynchronous track's are with the thread of the same name, if there is one.
  const std::map<TrackId, std::vector<Marker>>& markers() const { return markers_; }

  // The `categories` and `markerSchema` members of `meta`.
  void write_meta(ColumnWriter& json) const;

  // The `markers` member of a thread.
  void write(TrackId track, ColumnWriter& json) const;

 private:
  void add_table(const SampleTable& table, const IdVector<TrackId, TrackId>& hosts);
  StringId category_of(FrameId frame) const;
  void write_data(TagSetId tags, ColumnWriter& json) const;

  const Profile& profile_;
  Weight origin_;
  std::map<TrackId, std::vector<Marker>> markers_;
  std::map<StringId, int64_t> categories_;  // to their indexes, which follow those of frames
};

}  // namespace flamekit::firefox
