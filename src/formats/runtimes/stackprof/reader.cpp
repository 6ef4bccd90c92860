#include "formats/runtimes/stackprof/reader.h"

#include <fmt/format.h>

#include "formats/runtimes/stackprof/results.h"
#include "model/heap_metrics.h"

namespace flamekit::stackprof {
namespace {

constexpr std::string_view kCollector = "(garbage collection)";

constexpr Reason kMissedSamples{
    Severity::note, "stackprof-missed",
    "stackprof missed samples, most often in long calls of C, so the time is too low", ""};
constexpr Reason kBadStacks{Severity::warning, "stackprof-bad-raw",
                            "the raw stacks are malformed, so only the call graph was read",
                            "save the results again"};

// The samples that `raw` lists, unless it is malformed.
std::optional<int64_t> count_raw_samples(std::span<const int64_t> raw) {
  int64_t samples = 0;
  while (!raw.empty()) {
    if (raw[0] < 0 || raw[0] > std::ssize(raw) - 2) return std::nullopt;
    const auto size = static_cast<size_t>(raw[0]) + 2;
    if (raw[size - 1] < 0 || __builtin_add_overflow(samples, raw[size - 1], &samples)) return {};
    raw = raw.subspan(size);
  }
  return samples;
}

class ProfileMaker {
 public:
  ProfileMaker(ReadContext& context, const Results& results)
      : context_(context), profile_(context.profile), results_(results) {
    const bool is_timed = results.is_timed();
    period_ = results.interval.times(is_timed ? 1000 : 1).value_or(Weight()).rounded();
    if (period_ > Weight() && (is_timed || results.mode == "object")) {
      metrics_.push_back(is_timed ? profile_.metric(results.mode, units::kNanoseconds)
                                  : heap_objects(profile_, heap_measure::kAllocated));
      profile_.set_period(metrics_.front(), period_);
    }
    metrics_.push_back(profile_.metric(units::kSamples, units::kSamples));
    if (metrics_.size() > 1) profile_.set_sample_count(metrics_.front(), metrics_.back());
    table_ = profile_.table(metrics_);
  }

  void make() {
    const std::optional<int64_t> raw_samples = count_raw_samples(results_.raw);
    if (!raw_samples) context_.diagnostics.report(kBadStacks);
    const Weight listed = raw_samples > 0 ? add_raw_stacks(*raw_samples) : add_call_graph();
    if (results_.is_whole)
      add_unlisted((Weight(results_.samples) - listed).to_integer().value_or(0));
    // Counting objects, it calls all those between two samples missed.
    if (results_.is_timed() &&
        results_.missed_samples > std::max<int64_t>(results_.samples / 20, 0)) {
      context_.diagnostics.report(
          kMissedSamples, {},
          fmt::format("it took {} and missed {}", results_.samples, results_.missed_samples));
    }
  }

 private:
  FrameId frame_of(const Method& method, uint32_t line) {
    has_collector_ |= method.name == kCollector;
    // The module is the one that `flamekit record` gives.
    return profile_.frame({.name = method.name.empty() ? kUnknownName : method.name,
                           .module = "ruby",
                           .file = method.file == "<cfunc>" ? std::string_view() : method.file,
                           .first_line = method.first_line,
                           .line = line});
  }

  Weight amount_of(int64_t samples) const {
    return period_.times(samples).value_or(Weight::limit());
  }

  void add(const Sample& sample, int64_t count) {
    const Weight weights[] = {amount_of(count), Weight(count)};
    profile_.add(table_, sample, std::span(weights).last(metrics_.size()));
  }

  FrameId raw_frame(int64_t id, uint32_t line) {
    const auto [frame, is_new] = frames_.try_emplace({id, line});
    if (is_new) {
      const auto method = methods_.find(id);
      frame.value() = frame_of(method == methods_.end() ? Method() : *method->second, line);
    }
    return frame->second;
  }

  Weight add_raw_stacks(int64_t samples) {
    const auto& raw = results_.raw;
    const bool has_lines = results_.raw_lines.size() == raw.size();
    const bool has_times = std::ssize(results_.time_steps) == samples;
    const auto place_at = [&](size_t at) {
      return std::pair(raw[at], has_lines ? line_or_none(results_.raw_lines[at]) : 0);
    };
    for (const CostNodeId id : ids_of(results_.ids))
      methods_[results_.ids[id]] = &results_.methods[id];

    std::vector<StackId> path{kEmptyStack};  // of the stack before, much of which the next shares
    for (size_t start = 1, before = 1; start < raw.size();) {
      const auto size = static_cast<size_t>(raw[start - 1]);
      size_t depth = 0;
      while (depth < std::min(size, path.size() - 1) &&
             place_at(start + depth) == place_at(before + depth)) {
        ++depth;
      }
      for (path.resize(depth + 1); depth < size; ++depth) {
        const auto [id, line] = place_at(start + depth);
        path.push_back(profile_.stack(path.back(), raw_frame(id, line)));
      }
      const int64_t count = raw[start + size];
      if (!has_times) add({path.back()}, count);
      for (int64_t i = 0; has_times && i < count; ++i)
        add({.stack = path.back(), .time = next_time()}, 1);
      before = std::exchange(start, start + size + 2);
    }
    return Weight(samples);
  }

  // Older versions have only the steps, and the samples of one collection share a time.
  Nanoseconds next_time() {
    const Weight stamp(timed_samples_ < results_.times.size() ? results_.times[timed_samples_] : 0);
    const Weight step(std::max<int64_t>(results_.time_steps[timed_samples_++], 0));
    microseconds_ = stamp > microseconds_ ? stamp : std::min(microseconds_ + step, Weight::limit());
    return microseconds_.times(1000).value_or(Weight::limit()).to_integer().value_or(kNoTime);
  }

  Weight add_call_graph() {
    CostGraph graph{.calls = results_.calls};
    FurtherCost counts{metrics_.back()};
    const bool has_amounts = metrics_.size() > 1;
    for (const Method& method : results_.methods) {
      const Weight samples(method.own_samples);
      graph.nodes.add({frame_of(method, 0), has_amounts ? amount_of(method.own_samples) : samples});
      counts.self.add(samples);
    }
    for (const CostGraph::Call& call : graph.calls) counts.of_calls.push_back(call.inclusive);
    add_estimated_stacks(context_, graph, metrics_.front(), has_amounts ? &counts : nullptr);
    return profile_.profile().total(metrics_.back());
  }

  // A sample can have no frames. Before 0.2.11, that was so of all in the collector.
  void add_unlisted(int64_t samples) {
    if (samples <= 0) return;
    const int64_t collecting =
        has_collector_ ? 0 : std::clamp<int64_t>(results_.collector_samples, 0, samples);
    if (collecting > 0) {
      add({profile_.stack(kEmptyStack, frame_of({std::string(kCollector)}, 0))}, collecting);
    }
    if (samples > collecting) add({}, samples - collecting);
  }

  ReadContext& context_;
  ProfileBuilder& profile_;
  const Results& results_;
  std::vector<MetricId> metrics_;  // the last is the samples
  TableId table_{};
  Weight period_;
  HashMap<int64_t, const Method*> methods_;
  HashMap<std::tuple<int64_t, uint32_t>, FrameId> frames_;
  bool has_collector_ = false;
  size_t timed_samples_ = 0;
  Weight microseconds_;
};

Confidence recognise(std::string_view head) {
  return starts_like_results(head) ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) {
  const Results results = read_results(context);
  if (results.is_whole && results.mode.empty()) {
    context.fail({}, "these are not stackprof's results, which have a \"mode\"");
  }
  ProfileMaker(context, results).make();
}

}  // namespace

const Reader kReader{recognise, read, Content::binary};

}  // namespace flamekit::stackprof
