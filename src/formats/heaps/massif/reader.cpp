#include "formats/heaps/massif/reader.h"

#include <fmt/format.h>

#include <map>

#include "formats/heaps/massif/snapshots.h"
#include "formats/shared/heaps/program_track.h"
#include "formats/shared/tables/tree_builder.h"
#include "model/heap_metrics.h"

namespace flamekit::massif {
namespace {

constexpr Reason kNoPeak{Severity::note, "massif-no-peak",
                         "no snapshot is marked as the peak, so the largest with a tree stands in",
                         "massif marks a peak only when memory is freed after it"};
constexpr Reason kGrewPastPeak{
    Severity::warning, "massif-grew-past-peak",
    "the heap grew well past the snapshot that massif marked as its peak, as a leak makes it",
    "--metric live shows the last snapshot, which has stacks if --detailed-freq=1 was given"};
constexpr Reason kNoTree{Severity::warning, "massif-no-tree", "no snapshot has stacks",
                         "record again with --detailed-freq=1"};
constexpr Reason kOtherTrees{Severity::note, "massif-other-trees",
                             "snapshots other than the peak and the last give only their sizes",
                             ""};
constexpr Reason kNoClock{Severity::note, "massif-no-clock", "the times are not real ones",
                          "record with --time-unit=ms for those"};

// In a report of --xtree-memory, each snapshot is one metric, and its title starts with which.
struct Total {
  std::string_view title;
  std::string_view measure;
  MetricId (*metric)(ProfileBuilder&, std::string_view);
};

constexpr Total kTotals[] = {{"totB ", heap_measure::kAllocated, heap_bytes},
                             {"totBk ", heap_measure::kAllocated, heap_objects},
                             {"curB ", heap_measure::kLive, heap_bytes},
                             {"curBk ", heap_measure::kLive, heap_objects},
                             {"totFdB ", "freed", heap_bytes},
                             {"totFdBk ", "freed", heap_objects}};

// The one that ranks highest stands for the peak.
auto rank(const Snapshot& snapshot) {
  return std::tuple(snapshot.is_peak, !snapshot.tree.empty(), snapshot.heap_bytes);
}

class FileReader {
 public:
  explicit FileReader(ReadContext& context) : context_(context), frames_(context.profile) {}

  void read() {
    const Run run = read_snapshots(context_, frames_, std::bind_front(&FileReader::keep, this));
    ProfileBuilder& profile = context_.profile;
    track_ = program_track(profile, run.command);
    for (const auto& [total, snapshot] : totals_) {
      add_tree(snapshot, total->metric(profile, total->measure));
    }
    if (snapshots_.empty()) return;

    const Snapshot& peak = snapshots_[peak_];
    const Snapshot& last = snapshots_.back();
    add_tree(peak, heap_bytes(profile, heap_measure::kPeak));
    if (!last.tree.empty()) add_tree(last, heap_bytes(profile, heap_measure::kLive));
    add_counters(run.time_unit);
    if (!peak.is_peak) context_.diagnostics.report(peak.tree.empty() ? kNoTree : kNoPeak);
    if (peak.is_peak) warn_of_larger(peak);
  }

 private:
  // massif marks a peak only when memory is freed, and lets it be off by a percent.
  void warn_of_larger(const Snapshot& peak) {
    const int64_t most =
        std::ranges::max_element(snapshots_, {}, &Snapshot::heap_bytes)->heap_bytes;
    if (most - most / 10 <= peak.heap_bytes) return;
    context_.diagnostics.report(
        kGrewPastPeak, {},
        fmt::format("{} against {}", format_quantity(Weight(most), units::kBytes),
                    format_quantity(Weight(peak.heap_bytes), units::kBytes)));
  }

  void keep(Snapshot&& snapshot) {
    for (const Total& total : kTotals) {
      if (!snapshot.title.starts_with(total.title)) continue;
      totals_[&total] = std::move(snapshot);
      return;
    }
    const size_t index = snapshots_.size();
    snapshots_.push_back(std::move(snapshot));
    if (rank(snapshots_[index]) > rank(snapshots_[peak_])) drop_tree(std::exchange(peak_, index));
    if (index > 0 && index - 1 != peak_) drop_tree(index - 1);
  }

  void drop_tree(size_t index) {
    const std::vector<Row> tree = std::exchange(snapshots_[index].tree, {});
    if (tree.size() > 1) context_.diagnostics.report(kOtherTrees);
  }

  void add_tree(const Snapshot& snapshot, MetricId metric) {
    const std::vector<Row>& rows = snapshot.tree;
    TreeBuilder tree(context_, {metric}, TreeDirection::inverted);
    // The top row is the allocator, and no frame.
    tree.add({.track = track_}, {.total = Figure{Weight(snapshot.heap_bytes)}});
    for (size_t i = 1; i < rows.size(); ++i) {
      const Row& row = rows[i];
      const bool has_caller = i + 1 < rows.size() && rows[i + 1].indent > row.indent;
      const FrameId frame = frames_.next(row.text, has_caller ? rows[i + 1].text : kNo<StringId>);
      tree.add({row.indent + 1, frame, track_, Place::line(row.line)},
               {.total = Figure{Weight(row.bytes)}});
    }
    tree.finish();
  }

  void add_counters(std::string_view time_unit) {
    constexpr std::pair<std::string_view, int64_t Snapshot::*> kSeries[] = {
        {"heap", &Snapshot::heap_bytes},
        {"extra", &Snapshot::extra_bytes},
        {"stacks", &Snapshot::stack_bytes}};
    ProfileBuilder& profile = context_.profile;
    const int64_t tick = time_unit == "ms" ? 1'000'000 : 1;
    if (time_unit != "ms" && profile.needs().timeline) {
      context_.diagnostics.report(
          kNoClock, {},
          fmt::format("a nanosecond stands for {}",
                      time_unit == "B" ? "a byte allocated or freed" : "an instruction"));
    }
    for (const auto& [series, bytes] : kSeries) {
      if (std::ranges::all_of(snapshots_, std::logical_not(), bytes)) continue;
      const CounterId counter = profile.counter({track_, "memory", series, units::kBytes});
      for (const Snapshot& snapshot : snapshots_) {
        const Nanoseconds time = std::min(snapshot.time, INT64_MAX / tick) * tick;
        profile.add({counter, time, Weight(snapshot.*bytes)});
      }
    }
  }

  ReadContext& context_;
  ValgrindFrames frames_;
  TrackId track_{};
  std::vector<Snapshot> snapshots_;  // only the peak and the last keep their trees
  size_t peak_ = 0;
  std::map<const Total*, Snapshot> totals_;  // in the order of `kTotals`
};

void read(ReadContext& context) { FileReader(context).read(); }

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::massif
