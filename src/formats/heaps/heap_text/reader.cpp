// A row's figures are `objects: bytes [objects: bytes]`, in use and then ever allocated. jemalloc
// puts them below the addresses, for all threads (`t*:`) and then for each (`t0:`).
#include "formats/heaps/heap_text/reader.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text.h"
#include "formats/heaps/heap_text/rows.h"
#include "model/heap_metrics.h"

namespace flamekit::heap_text {
namespace {

constexpr Reason kMissingRows{Severity::warning, "heap-text-missing-rows",
                              "the rows add up to less than the heading says",
                              "check that the file is whole"};

// Bytes and objects in use, and then those allocated.
using Figures = std::array<int64_t, 4>;
using Weights = std::array<Weight, 4>;

bool take_mark(std::string_view& text, std::string_view mark) {
  text = trim_left(text);
  return take_prefix(text, mark);
}

std::optional<Figures> take_figures(std::string_view& text) {
  constexpr std::pair<size_t, std::string_view> kFields[] = {
      {1, ":"}, {0, "["}, {3, ":"}, {2, "]"}};
  Figures figures{};
  for (const auto& [index, mark] : kFields) {
    const std::optional<int64_t> figure = take_figure(text);
    if (!figure || !take_mark(text, mark)) return std::nullopt;
    figures[index] = *figure;
  }
  return figures;
}

struct Heading {
  Figures total{};
  std::string kind;
  int64_t rate = 0;  // the mean bytes between samples, if there is sampling
  bool has_threads = false;
};

// `heap profile: 3: 96 [4: 128] @ heap_v2/524288`, or jemalloc's `heap_v2/524288`.
std::optional<Heading> parse_heading(std::string_view line) {
  Heading heading{.has_threads = line.starts_with("heap_v2/")};
  if (!heading.has_threads) {
    const auto total = take_prefix(line, "heap profile:") ? take_figures(line) : std::nullopt;
    if (!total) return std::nullopt;
    heading.total = *total;
    take_mark(line, "@");
  }
  heading.kind = trim(take_until(line, '/'));
  const std::optional<int64_t> rate = take_figure(line);
  if (heading.has_threads && !rate) return std::nullopt;
  // The first version gave twice the rate, and Go still does.
  heading.rate = rate.value_or(0) / (heading.kind.ends_with("_v2") ? 1 : 2);
  return heading;
}

// An object of some size is sampled with the chance 1 - exp(-size / rate). pprof and Go cut each
// estimate down to a whole number; jeprof does not, and jemalloc counts on its scaling any rate.
Weights estimate(const Figures& figures, const Heading& heading) {
  const bool is_sampled = heading.rate > (heading.has_threads ? 0 : 1);
  Weights weights;
  for (size_t i = 0; i < figures.size(); ++i) {
    const auto bytes = static_cast<double>(figures[i / 2 * 2]);
    const auto objects = static_cast<double>(figures[i / 2 * 2 + 1]);
    weights[i] = Weight(figures[i]);
    if (!is_sampled || bytes * objects <= 0) continue;
    const double chance = 1 - std::exp(-bytes / objects / static_cast<double>(heading.rate));
    if (chance == 0) continue;
    const double scaled = static_cast<double>(figures[i]) * (1 / chance);
    weights[i] = Weight::from_double(heading.has_threads ? std::round(scaled) : std::trunc(scaled));
  }
  return weights;
}

class HeapSyntax : public RowSyntax {
 public:
  explicit HeapSyntax(ReadContext& context) : context_(context), profile_(context.profile) {}

  bool read_heading(std::string_view line) override {
    const std::optional<Heading> heading = parse_heading(line);
    if (heading) heading_ = *heading;
    return heading.has_value();
  }

  bool read_row(std::string_view text) override {
    const std::optional<Figures> figures = heading_.has_threads ? Figures() : take_figures(text);
    if (!figures || !trim(text).empty()) return false;
    rows_.push_back({*figures, shares_.size()});
    return true;
  }

  // Above the first row, these lines give the totals and the threads' names.
  bool read_other_line(std::string_view line) override {
    if (!heading_.has_threads) return false;
    if (line.starts_with("f:")) return true;  // one of the objects that the row has counted
    if (!take_prefix(line, "t")) return false;
    const std::string_view thread = take_until(line, ':');
    const std::optional<int64_t> number = parse_integer<int64_t>(thread);
    const std::optional<Figures> figures = take_figures(line);
    if (!figures || (!number && thread != "*")) return false;
    if (!number) {
      (rows_.empty() ? heading_.total : rows_.back().figures) = *figures;
    } else if (const TrackId track = track_of(*number, trim(line)); !rows_.empty()) {
      shares_.push_back({*figures, track});
      rows_.back().end_of_shares = shares_.size();
    }
    return true;
  }

  void add_rows(std::span<const StackId> stacks) {
    define_metrics();
    Int128 missing_bytes = heading_.total[0];
    size_t first_share = 0;
    for (size_t i = 0; i < rows_.size(); ++i) {
      const auto& [figures, end_of_shares] = rows_[i];
      add_row({.stack = stacks[i], .tags = size_tag(figures)}, figures,
              std::span(shares_).subspan(first_share, end_of_shares - first_share));
      first_share = end_of_shares;
      missing_bytes -= figures[0];
    }
    // jemalloc adjusts its total and its rows apart, so they never agree.
    if (missing_bytes > 0 && !heading_.has_threads) context_.diagnostics.report(kMissingRows);
  }

 private:
  struct Row {
    Figures figures;
    size_t end_of_shares;
  };

  struct Share {
    Figures figures;
    TrackId track;
  };

  TrackId track_of(int64_t number, std::string_view name) {
    const auto [track, is_new] = tracks_.try_emplace(number);
    if (is_new) {
      const std::string numbered = fmt::format("thread {}", number);
      track.value() = profile_.thread({.name = name.empty() ? numbered : name, .tid = number});
    }
    return track->second;
  }

  // Profilers that do not count all allocations repeat the first figures there, or write zeros.
  bool counts_allocated() const {
    const Figures& total = heading_.total;
    const bool differs = total[2] != total[0] || total[3] != total[1];
    return total[2] != 0 && (differs || heading_.has_threads || heading_.kind == "heap" ||
                             heading_.kind == "heapprofile");
  }

  void define_metrics() {
    std::string_view measure = heap_measure::kLive;
    for (const std::string_view other : {"growth", "fragmentation"}) {
      if (heading_.kind.starts_with(other)) measure = other;
    }
    const std::vector<MetricId> metrics =
        counts_allocated() ? heap_metrics(profile_, {measure, heap_measure::kAllocated})
                           : heap_metrics(profile_, {measure});
    for (size_t i = 0; i < metrics.size() && heading_.rate > 1; i += 2) {
      profile_.set_period(metrics[i], Weight(heading_.rate));
    }
    columns_ = metrics.size();
    table_ = profile_.table(metrics);
    profile_.note({Detail::tags});
  }

  // The objects' mean size, under the name that Go's protobuf has for it.
  TagSetId size_tag(const Figures& figures) {
    const size_t bytes = figures[1] > 0 ? 0 : 2;
    if (!context_.tags.are_needed() || figures[bytes + 1] <= 0) return kNoTags;
    const std::string size = std::to_string(figures[bytes] / figures[bytes + 1]);
    return context_.tags.tag(kNoTags, {"bytes", size, TagKind::integer});
  }

  // The threads divide the row's estimate, as estimates of their own would not add up to it. What
  // is left belongs to threads that have ended.
  void add_row(Sample sample, const Figures& figures, std::span<const Share> shares) {
    Weights left = estimate(figures, heading_);
    std::array<double, 4> unshared{};
    std::ranges::transform(figures, unshared.begin(),
                           [](int64_t figure) { return static_cast<double>(figure); });
    for (const Share& share : shares) {
      Weights part;
      for (size_t i = 0; i < columns_; ++i) {
        const auto own = static_cast<double>(share.figures[i]);
        if (own <= 0) continue;
        part[i] = own >= unshared[i]
                      ? left[i]
                      : Weight::from_double(std::round(left[i].to_double() * own / unshared[i]));
        left[i] -= part[i];
        unshared[i] -= own;
      }
      add({.stack = sample.stack, .track = share.track, .tags = sample.tags}, part);
    }
    add(sample, left);
  }

  void add(const Sample& sample, const Weights& weights) {
    if (!std::ranges::all_of(weights, &Weight::is_zero))
      profile_.add(table_, sample, std::span(weights).first(columns_));
  }

  ReadContext& context_;
  ProfileBuilder& profile_;
  Heading heading_;
  std::vector<Row> rows_;
  std::vector<Share> shares_;
  HashMap<int64_t, TrackId> tracks_;
  TableId table_{};
  size_t columns_ = 0;
};

// A table of symbols can be longer than the head, and a CPU profile after it would not be text.
Confidence recognise(std::string_view head) {
  std::string_view rest = head;
  const bool has_symbols = take_line(rest) == "--- symbol" && !contains(rest, "\n--- contention");
  const auto is_heading = [](std::string_view line) { return parse_heading(line).has_value(); };
  return has_symbols || has_heading(head, is_heading) ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) {
  HeapSyntax syntax(context);
  syntax.add_rows(read_rows(context, syntax));
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::heap_text
