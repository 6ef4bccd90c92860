#include "formats/shared/stacks/counted_stacks.h"

#include <algorithm>

namespace flamekit {
namespace {

class Syntax {
 public:
  using Record = CountedRecord;
  static constexpr StackOrder kOrder = StackOrder::leaf_first;

  Syntax(ReadContext& context, const CountedFormat& format)
      : context_(context), format_(format), metric_(format.metric), unit_(format.unit) {
    if (!context.options.unit.empty()) unit_ = context.options.unit;
    if (const auto shift = nanosecond_shift(unit_)) {
      unit_ = units::kNanoseconds;
      for (int i = 0; i < *shift; ++i) scale_ *= 10;
    }
    if (metric_ == units::kSamples) metric_ = unit_ == units::kNanoseconds ? "time" : unit_;
  }

  // Every block but the first starts with a record, so only the first can have a preamble.
  size_t whole_records(std::string_view lines) const {
    LinePair pair;
    size_t below_start = 0;
    while (!lines.empty()) {
      const size_t start = lines.substr(0, lines.size() - 1).rfind('\n') + 1;
      std::string_view rest = lines.substr(start);
      pair.above = take_line(rest);
      if (!trim(pair.above).empty()) {
        pair.are_adjacent = lines.size() == below_start;
        if (below_start > 0 && format_.is_boundary(pair)) return below_start;
        pair.below = pair.above;
        below_start = start;
      }
      lines = lines.substr(0, start);
    }
    return 0;
  }

  void scan(BlockScan<Record>& block) const {
    CountedScan scan(block, context_.options.keeps_filler);
    while (!scan.rest().empty()) format_.read_line(scan);
    scan.finish();
  }

  void resolve(std::string_view tagged, std::vector<FrameId>& frames) const {
    if (tagged.empty()) return;
    frames.push_back(
        format_.frame(context_.profile, tagged.substr(1), static_cast<FrameKind>(tagged.front())));
  }

  void add(const Record& record, StackId stack) {
    const bool is_timed = format_.interval > 0 && unit_ == units::kSamples;
    const std::optional<Weight> weight = record.count.times(is_timed ? format_.interval : scale_);
    if (!weight) return context_.diagnostics.report(kImpossibleCount);
    const TrackId track =
        context_.profile.thread({.name = record.thread_name, .pid = record.pid, .tid = record.tid});
    if (is_timed) {
      const Weight weights[] = {record.count, *weight};
      return context_.profile.add(timed_table(), {stack, track}, weights);
    }
    context_.profile.add(table(record.metric.empty() ? metric_ : record.metric), {stack, track},
                         *weight);
  }

 private:
  TableId timed_table() {
    if (timed_table_) return *timed_table_;
    ProfileBuilder& profile = context_.profile;
    const MetricId samples = profile.metric(units::kSamples, units::kSamples);
    const MetricId time = profile.metric("cpu", units::kNanoseconds);
    profile.set_sample_count(time, samples);
    profile.set_period(time, Weight(format_.interval));
    return timed_table_.emplace(profile.table({samples, time}));
  }

  TableId table(std::string_view metric) {
    if (const auto known = tables_.find(metric); known != tables_.end()) return known->second;
    const TableId made = context_.profile.table({context_.profile.metric(metric, unit_)});
    tables_.emplace(metric, made);
    return made;
  }

  ReadContext& context_;
  const CountedFormat& format_;
  std::string_view metric_;
  std::string_view unit_;
  int64_t scale_ = 1;
  HashMap<std::string, TableId> tables_;
  std::optional<TableId> timed_table_;
};

}  // namespace

std::optional<Weight> parse_count(std::string_view text) {
  std::string_view digits = text = trim(text);
  take_prefix(digits, "-");
  return consists_of(digits, is_digit) ? Weight::parse(text) : std::nullopt;
}

bool has_telling_line(std::string_view head, bool (*test)(std::string_view, std::string_view)) {
  constexpr int kLinesToJudge = 400;  // more than a kernel stack and a user stack can have
  std::string_view above;
  for (int i = 0; i < kLinesToJudge && !head.empty(); ++i) {
    const std::string_view line = trim_right(take_line(head));
    if (test(above, line)) return true;
    above = line;
  }
  return false;
}

std::string_view CountedScan::peek_line() const {
  std::string_view text = rest();
  return take_line(text);
}

std::string_view CountedScan::outermost_frame() const {
  return frames_.size() > stack_start_ ? frames_.back().text : std::string_view();
}

void CountedScan::end_stack(FrameKind kind) {
  for (; stack_start_ < frames_.size(); ++stack_start_) frames_[stack_start_].kind = kind;
}

void CountedScan::move_kernel_frames_to_leaf() {
  const auto is_kernel = [](const PendingFrame& frame) { return frame.kind == FrameKind::kernel; };
  if (std::is_partitioned(frames_.begin(), frames_.end(), is_kernel)) return;
  std::stable_partition(frames_.begin(), frames_.end(), is_kernel);
}

void CountedScan::add_key(std::string_view key) {
  const std::optional<int64_t> id = keeps_filler_ ? std::nullopt : parse_integer<int64_t>(key);
  if (id && record_.pid == kUnknownTaskId) {
    record_.pid = *id;
  } else if (id && record_.tid == kUnknownTaskId) {
    record_.tid = *id;
  } else {
    record_.thread_name.append(record_.thread_name.empty() ? "" : ", ").append(key);
  }
}

// One text can be a frame of several kinds, so the memo sees it behind a byte for the kind.
void CountedScan::remember_frames() {
  tagged_text_.clear();
  for (const PendingFrame& frame : frames_)
    tagged_text_.append(1, static_cast<char>(frame.kind)).append(frame.text);
  tagged_frames_.clear();
  std::string_view rest = tagged_text_;
  for (const PendingFrame& frame : frames_) {
    tagged_frames_.push_back(rest.substr(0, 1 + frame.text.size()));
    rest.remove_prefix(tagged_frames_.back().size());
  }
  block_.frames().add_frames(tagged_frames_);
}

void CountedScan::end_record(Weight count) {
  if (block_.block().is_cut_off() && is_unterminated()) return drop_record(kCutOff);
  remember_frames();
  record_.count = count;
  block_.add(record_);
  is_past_preamble_ = true;
  clear_record();
}

void CountedScan::drop_record(const Reason& reason, std::string_view detail) {
  report(reason, detail);
  is_past_preamble_ = true;
  clear_record();
}

void CountedScan::clear_record() {
  record_ = {};
  frames_.clear();
  stack_start_ = 0;
}

void CountedScan::skip_line(std::string_view line) {
  if (trim(line) == "^C") return;  // the terminal's echo of the key that ends the recording
  if (!is_past_preamble_ && !has_frames()) {
    clear_record();  // what looked like keys was more of the preamble
    return report(kPreamble, excerpt(line));
  }
  if (is_unterminated() && has_frames()) return drop_record(kCutOff);
  report(kStrayLine, excerpt(line));
}

void CountedScan::finish() {
  if (has_frames() || !record_.thread_name.empty() || record_.pid != kUnknownTaskId) {
    drop_record(kCutOff);
  }
}

void read_counted_stacks(ReadContext& context, const CountedFormat& format) {
  context.profile.set_default_root(RootBy::name);
  Syntax syntax(context, format);
  read_stack_records(context, syntax);
}

}  // namespace flamekit
