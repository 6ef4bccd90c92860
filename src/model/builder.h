// The only way into a Profile. It keeps no more detail than the output needs, so that memory
// follows the distinct stacks and not the size of the input.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "base/symbol_text.h"
#include "model/describe.h"

namespace flamekit {

// The detail that an output can use.
struct Needs {
  bool timeline = false;   // each sample on its own, in order, with its time
  bool files = false;      // the files and first lines of functions
  bool locations = false;  // those, and the lines, addresses and mappings of frames
  bool tags = false;
  bool symbols = false;   // of functions, beside their names
  bool verbatim = false;  // each frame as the profiler printed it
  bool flows = false;

  // Several inputs in the order given, which is all the time that folded stacks have.
  bool input_order = false;

  // A name such as `run (job.py:12)` as it came, and not as a function, a file and a line.
  bool places_in_names = false;

  bool inputs = false;  // which one each track, and so each row, came from

  // Filters keep or drop spans whole, even if those that stay no longer nest.
  bool whole_spans = false;

  // All that one input can hold.
  static constexpr Needs everything() { return {true, true, true, true, true, true, true}; }

  bool tells_frames_apart() const { return files || locations; }
};

struct Sample {
  StackId stack = kEmptyStack;
  TrackId track{};
  Nanoseconds time = kNoTime;
  Nanoseconds end = kNoTime;
  TagSetId tags = kNoTags;
};

class ProfileBuilder {
 public:
  explicit ProfileBuilder(Needs needs = {}) : needs_(needs) {}
  ProfileBuilder(const ProfileBuilder&) = delete;
  ProfileBuilder& operator=(const ProfileBuilder&) = delete;

  const Needs& needs() const { return needs_; }
  const Profile& profile() const { return profile_; }

  // For a frame that has its name: a label, or a copy from another profile.
  FrameId frame(const FrameInfo& info);

  // For a frame of code, which is named later. Its symbol may be empty, and is native unless `info`
  // says otherwise. An offset after it goes to `verbatim`. A user frame becomes a kernel or JIT
  // frame if its module says so. A name without a symbol stays a label.
  FrameId symbol_frame(FrameInfo info);

  StackId stack(StackId parent, FrameId frame) { return profile_.stacks.intern(parent, frame); }
  StackId stack(std::span<const FrameId> root_first);
  TrackId thread(const ThreadInfo& info);

  // Lets `rename` change the names of every track, for input that gives them late.
  void rename_tracks(const std::function<void(ThreadInfo&)>& rename);

  // The tags of `rest`, and then this one. Always `kNoTags` unless tags are needed.
  TagSetId tag(TagSetId rest, const TagInfo& info);
  TagSetId join_tags(TagSetId first, TagSetId second);

  // The first metric is the default until another is set. A name with two units is an Error.
  MetricId metric(std::string_view name, std::string_view unit);
  void set_default_metric(MetricId metric) { profile_.default_metric = metric; }
  void set_period(MetricId metric, Weight period) { profile_.metrics[metric].period = period; }
  void set_sample_count(MetricId metric, MetricId count);
  void set_event(MetricId metric, std::string_view event);
  void set_baseline(MetricId metric, MetricId baseline);

  TableId table(const std::vector<MetricId>& metrics, RowKind kind = RowKind::samples);

  // `weights` has one entry for each of the table's metrics.
  void add(TableId table, const Sample& sample, std::span<const Weight> weights);
  void add(TableId table, const Sample& sample, Weight weight) { add(table, sample, {&weight, 1}); }

  CounterId counter(const CounterInfo& info);
  void add(const CounterReading& reading);

  void add_flow(std::string_view name, FlowEnd source, FlowEnd target);

  // For a reader that saves itself the parsing of what is not needed.
  void note(Details details) { profile_.details = profile_.details + details; }

  void cover_time(Nanoseconds time);
  void set_default_root(RootBy root) { profile_.default_root = root; }
  void spell_kinds() { profile_.spells_kinds = true; }

  // The profile has at least one metric.
  Profile finish() &&;

 private:
  enum class RowId : uint32_t {};

  // Finds the row of a stack, a track and tags. In folded input no stack comes twice, so rows enter
  // the index only when one does.
  struct RowIndex {
    IdIndex<RowId> rows;
    size_t indexed_rows = 0;
  };

  void note_details(const FrameInfo& info);
  size_t find_row(TableId table, const Sample& sample);

  Needs needs_;
  Profile profile_;
  HashMap<std::string, MetricId> metric_ids_;
  IdVector<MetricId, Weight> magnitudes_;
  std::map<std::pair<std::vector<MetricId>, RowKind>, TableId> table_ids_;
  IdVector<TableId, RowIndex> rows_;
  std::vector<bool> has_row_;  // by stack, in any table
};

}  // namespace flamekit
