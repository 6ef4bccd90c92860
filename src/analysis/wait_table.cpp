#include "analysis/wait_table.h"

#include <map>
#include <numeric>

#include "analysis/blame.h"
#include "analysis/sample_times.h"

namespace flamekit {
namespace {

struct Parties {
  std::optional<WaitReason> reason;
  std::string_view waiter;
  std::string_view waker;

  bool operator<(const Parties& other) const {
    return std::tie(reason, waiter, waker) < std::tie(other.reason, other.waiter, other.waker);
  }
};

class WaitAdder {
 public:
  explicit WaitAdder(const Profile& profile)
      : profile_(profile),
        standings_(standings_of(profile)),
        blamed_(blamed_stacks(profile, standings_)),
        has_reason_(stacks_with(profile.stacks, wait_reason_frames(profile))),
        knows_reasons_(has_wait_reasons(profile)) {}

  void add(const SampleTable& table, const LargeVector<Weight>& durations) {
    std::vector<uint32_t> rows(table.size());
    std::iota(rows.begin(), rows.end(), 0);
    if (!table.times.empty()) rows = rows_by_track_and_time(table);
    Weight duration;
    for (size_t at = 0; at < rows.size(); ++at) {
      duration += durations[rows[at]];
      const bool goes_on =
          at + 1 < rows.size() && is_same_wait(table, durations, rows[at], rows[at + 1]);
      if (goes_on || duration.is_zero()) continue;
      WaitRow& row = row_of(table.stacks[rows[at]]);
      row.total += duration;
      ++row.count;
      row.longest = std::max(row.longest, std::exchange(duration, {}));
    }
  }

  std::vector<WaitRow> finish() const {
    std::vector<WaitRow> rows;
    for (const auto& [parties, row] : rows_) {
      if (row.count > 0 && (row.reason || !knows_reasons_)) rows.push_back(row);
    }
    return rows;
  }

 private:
  // The early pieces of a long wait may lack its waker.
  bool is_same_wait(const SampleTable& table, const LargeVector<Weight>& durations, size_t row,
                    size_t next) {
    const Nanoseconds start = table.time_at(row);
    if (start == kNoTime || table.tracks[row] != table.tracks[next] ||
        Weight(table.times[next]) - Weight(start) != durations[row] || durations[next].is_zero()) {
      return false;
    }
    const WaitRow& first = row_of(table.stacks[row]);
    const WaitRow& second = row_of(table.stacks[next]);
    return first.reason == second.reason && first.waiter == second.waiter;
  }

  WaitRow& row_of(StackId stack) {
    WaitRow*& row = by_stack_[stack];
    if (row == nullptr) {
      const Parties parties = parties_of(stack);
      row = &rows_.try_emplace(parties, WaitRow{parties.reason, parties.waiter, parties.waker})
                 .first->second;
    }
    return *row;
  }

  // From the leaf down come the waker's thread, and its frames from their root.
  Parties parties_of(StackId stack) const {
    const StackTable& stacks = profile_.stacks;
    Parties parties{.waiter = kNoStackName};
    Standing least = Standing::library;
    for (; stack != kEmptyStack; stack = stacks.parent(stack)) {
      const FrameId frame = stacks.frame(stack);
      const std::string_view name = profile_.name_of(frame);
      if (profile_.frames[frame].kind == FrameKind::waker ||
          has_reason_[stacks.parent(stack)] != 0) {
        if (parties.waker.empty()) {
          parties.waker = name;
        } else if (standings_[frame] >= least) {
          parties.waker = name;
          least = standings_[frame];
        }
      } else if (const std::optional<WaitReason> reason = wait_of_frame(name)) {
        parties.reason = reason;
      } else if (name != "--") {
        parties.waiter = profile_.name_of(stacks.frame(blamed_[stack]));
        break;
      }
    }
    return parties;
  }

  const Profile& profile_;
  Standings standings_;
  LargeIdVector<StackId, StackId> blamed_;
  LargeIdVector<StackId, uint8_t> has_reason_;
  bool knows_reasons_;
  std::map<Parties, WaitRow> rows_;
  HashMap<StackId, WaitRow*> by_stack_;
};

}  // namespace

std::optional<MetricId> find_wait_metric(const Profile& profile) {
  for (const std::string_view name :
       {kOffWakeMetric, kOffCpuMetric, std::string_view("offcpu-time")}) {
    if (const std::optional<MetricId> metric = profile.find_metric(name)) return metric;
  }
  // A format with only one metric has lost its name.
  return has_wait_reasons(profile) ? std::optional(profile.default_metric) : std::nullopt;
}

std::vector<WaitRow> wait_table(const Profile& profile, MetricId metric) {
  WaitAdder adder(profile);
  for (const SampleTable& table : profile.tables) {
    if (const LargeVector<Weight>* durations = table.column(metric)) adder.add(table, *durations);
  }
  return adder.finish();
}

}  // namespace flamekit
