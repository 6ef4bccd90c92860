#include "formats/interchange/parquet/writer.h"

#include <algorithm>

#include "analysis/measures.h"
#include "analysis/roots.h"
#include "formats/interchange/parquet/file.h"
#include "formats/interchange/parquet/texts.h"
#include "formats/interchange/parquet/values.h"

namespace flamekit::parquet {
namespace {

// docs/formats/parquet.md describes them. Files that differ in these no longer read as one table.
struct Columns {
  TextColumn input{"input", Shape::optional};
  TextColumn kind{"kind"};
  DeltaColumn time{"time", Shape::optional};
  DeltaColumn dur{"dur", Shape::optional};
  TextColumn metric{"metric"};
  TextColumn unit{"unit"};
  TextColumn measure{"measure"};
  BooleanColumn is_default{"is_default"};
  DecimalColumn weight{"weight"};
  TextColumn root{"root", Shape::optional};
  TextColumn stack{"stack", Shape::list};
  TextColumn process{"process", Shape::optional};
  IntegerColumn pid{"pid", Shape::optional};
  TextColumn thread{"thread", Shape::optional};
  IntegerColumn tid{"tid", Shape::optional};
  TextColumn label_keys{"labels", Shape::map_keys};
  TextColumn label_values{"labels", Shape::map_values};

  std::vector<Column*> all() {
    return {&input, &kind,  &time,    &dur, &metric, &unit, &measure,    &is_default,  &weight,
            &root,  &stack, &process, &pid, &thread, &tid,  &label_keys, &label_values};
  }
};

// What the rows of one track share. Empty text and `kUnknownTaskId` stand for null.
struct TrackCells {
  std::string_view input;
  std::string_view root;
  std::string_view process;
  std::string_view thread;
  int64_t pid = kUnknownTaskId;
  int64_t tid = kUnknownTaskId;
};

IdVector<TrackId, TrackCells> cells_of_tracks(const Profile& profile, Texts& texts) {
  const RootNamer root_of = root_namer(profile, profile.default_root);
  const IdVector<TrackId, StringId> processes = process_names(profile);
  const auto text = [&](StringId id) { return texts.valid(profile.strings[id]); };
  IdVector<TrackId, TrackCells> cells;
  for (const TrackId id : ids_of(profile.tracks)) {
    const Track& track = profile.tracks[id];
    cells.add({.input = text(track.input),
               .root = texts.kept(root_of(id).value_or("")),
               .process = text(processes[id]),
               .thread = text(track.name),
               .pid = track.pid,
               .tid = track.kind == TrackKind::thread ? track.tid : kUnknownTaskId});
  }
  return cells;
}

std::string_view name_of(RowKind kind) {
  switch (kind) {
    case RowKind::spans: return "span";
    case RowKind::instants: return "instant";
    case RowKind::allocations: return "allocation";
    case RowKind::samples: break;
  }
  return "sample";
}

class RowWriter {
 public:
  explicit RowWriter(WriteContext& context)
      : profile_(context.profile),
        default_metric_(context.metric),
        tracks_(cells_of_tracks(profile_, texts_)),
        frame_entries_(profile_.frames.size(), kNo<Entry>),
        file_(columns_.all(), context.output) {}

  // One metric after another, so that a query for one can skip the row groups of the others.
  void write() {
    for (const MetricId metric : ids_of(profile_.metrics)) {
      for (const SampleTable& table : profile_.tables) write_rows(table, metric);
    }
    file_.finish();
  }

 private:
  void write_rows(const SampleTable& table, MetricId metric) {
    const LargeVector<Weight>* weights = table.column(metric);
    if (weights == nullptr) return;
    const std::string_view name = texts_.valid(profile_.metrics[metric].name);
    const std::string_view unit = texts_.valid(profile_.metrics[metric].unit);
    const std::string_view measure = texts_.kept(measure_of(profile_, metric));
    for (size_t row = 0; row < table.size(); ++row) {
      const TrackCells& track = tracks_[table.tracks[row]];
      columns_.kind.add(name_of(table.kind));
      columns_.metric.add(name);
      columns_.unit.add(unit);
      columns_.measure.add(measure);
      columns_.is_default.add(metric == default_metric_);
      columns_.weight.add(Decimal((*weights)[row]));
      add_times(table.time_at(row), table.end_at(row));
      add_track(track);
      add_stack(table.stacks[row], !track.root.empty());
      add_labels(table.tags_at(row));
      end_row();
    }
  }

  void add_times(Nanoseconds time, Nanoseconds end) {
    if (time == kNoTime) return;
    columns_.time.add(time);
    Nanoseconds duration = 0;
    if (end != kNoTime && !__builtin_sub_overflow(end, time, &duration)) columns_.dur.add(duration);
  }

  void add_track(const TrackCells& track) {
    if (!track.input.empty()) columns_.input.add(track.input);
    if (!track.root.empty()) columns_.root.add(track.root);
    if (!track.process.empty()) columns_.process.add(track.process);
    if (!track.thread.empty()) columns_.thread.add(track.thread);
    if (track.pid != kUnknownTaskId) columns_.pid.add(track.pid);
    if (track.tid != kUnknownTaskId) columns_.tid.add(track.tid);
  }

  void add_stack(StackId stack, bool has_root) {
    profile_.stacks.copy_frames(stack, frames_);
    // A call tree's own row for the thread gives way to the root, as it does in a flame graph.
    const auto is_code = [&](FrameId id) { return profile_.frames[id].kind != FrameKind::group; };
    const auto first = has_root ? std::ranges::find_if(frames_, is_code) : frames_.begin();
    for (const FrameId frame : std::span(first, frames_.end())) {
      Entry& entry = frame_entries_[frame];
      if (entry == kNo<Entry>)
        entry = columns_.stack.entry_for(texts_.valid(profile_.name_of(frame)));
      columns_.stack.add(entry);
    }
  }

  void add_labels(TagSetId tags) {
    if (tags != last_tags_) last_labels_ = texts_.map_of(profile_, tags);
    last_tags_ = tags;
    for (const auto& [key, value] : last_labels_) {
      columns_.label_keys.add(key);
      columns_.label_values.add(value);
    }
  }

  void end_row() {
    file_.end_row();
    if (!file_.is_group_full()) return;
    file_.end_group();
    std::ranges::fill(frame_entries_, kNo<Entry>);
  }

  const Profile& profile_;
  MetricId default_metric_;
  Texts texts_;
  IdVector<TrackId, TrackCells> tracks_;
  IdVector<FrameId, Entry> frame_entries_;  // in this row group's dictionary of names
  std::vector<FrameId> frames_;
  TagSetId last_tags_ = kNoTags;
  std::vector<MapEntry> last_labels_;
  Columns columns_;
  File file_;
};

void write(WriteContext& context) {
  RowWriter(context).write();
  context.wrote_all_metrics();
}

}  // namespace

const Writer kWriter{.carries = {Detail::times, Detail::threads, Detail::tags, Detail::lifetimes,
                                 Detail::fractions, Detail::negative_weights},
                     .carries_spans = true,
                     .carries_empty_stacks = true,
                     .carries_inputs = true,
                     .lists_spans = true,
                     .write = write};

}  // namespace flamekit::parquet
