#include "render/reports/heap.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/blame.h"
#include "model/heap_metrics.h"
#include "render/reports/top_table.h"

namespace flamekit {
namespace {

struct HeapPart {
  std::string_view measure;
  std::string_view heading;
};

constexpr HeapPart kHeapParts[] = {{heap_measure::kPeak, "At the peak"},
                                   {heap_measure::kLive, "Never freed"},
                                   {heap_measure::kAllocated, "Allocated"}};

// A wrapper such as `xmalloc` allocates everything.
Standings standings_without_wrappers(const Profile& profile) {
  const Pattern wrappers("(?i:[mc]alloc|realloc|strn?dup)|operator new");
  const FrameMarks is_wrapper = match_frames(profile, {&wrappers, 1}, MatchIn::name);
  Standings standings = standings_of(profile);
  for (const FrameId frame : ids_of(standings)) {
    if (is_wrapper[frame] != 0) standings[frame] = Standing::none;
  }
  return standings;
}

// A function and its caller.
using HeapSite = std::pair<std::string_view, std::string_view>;

std::vector<std::pair<Weight, HeapSite>> heaviest_sites(
    const Profile& profile, MetricId metric, const LargeIdVector<StackId, StackId>& blamed) {
  const StackTable& stacks = profile.stacks;
  HashMap<StackId, Weight> by_stack;
  for (const SampleTable& table : profile.tables) {
    const LargeVector<Weight>* bytes = table.column(metric);
    for (size_t row = 0; bytes != nullptr && row < table.size(); ++row) {
      if (!(*bytes)[row].is_zero()) by_stack[blamed[table.stacks[row]]] += (*bytes)[row];
    }
  }
  std::map<HeapSite, Weight> by_site;
  for (const auto& [stack, bytes] : by_stack) {
    if (stack == kEmptyStack) continue;
    const StackId caller = blamed[stacks.parent(stack)];
    by_site[{profile.name_of(stacks.frame(stack)),
             caller == kEmptyStack ? "" : profile.name_of(stacks.frame(caller))}] += bytes;
  }
  std::vector<std::pair<Weight, HeapSite>> sites;
  sites.reserve(by_site.size());
  for (const auto& [site, bytes] : by_site) sites.emplace_back(bytes, site);
  std::ranges::stable_sort(sites, std::greater(), [](const auto& site) { return site.first; });
  return sites;
}

}  // namespace

std::optional<Report> heap_report(const Profile& profile) {
  constexpr size_t kMostSites = 3;
  constexpr double kLeastShare = 0.01;
  Report report{.unit = std::string(units::kBytes),
                .columns = {{"", "Heap"},
                            {"", "Size", ColumnKind::amount},
                            {"", "%", ColumnKind::share},
                            {"", "Function", ColumnKind::name},
                            {"", "Called from", ColumnKind::name}}};
  const LargeIdVector<StackId, StackId> blamed =
      blamed_stacks(profile, standings_without_wrappers(profile));
  std::vector<std::string> totals;
  for (auto [measure, heading] : kHeapParts) {
    const std::optional<MetricId> metric = profile.find_metric(measure);
    if (!metric) return std::nullopt;
    const Weight total = profile.total(*metric);
    totals.push_back(format_quantity(total, units::kBytes));
    const auto sites = heaviest_sites(profile, *metric, blamed);
    for (size_t rank = 0; rank < std::min(sites.size(), kMostSites); ++rank) {
      const auto& [bytes, site] = sites[rank];
      if (bytes.is_zero() || (rank > 0 && share(bytes, total) < kLeastShare)) break;
      const Tone tone = rank == 0 ? Tone::strong : Tone::plain;
      report.rows.push_back({{text_cell(rank == 0 ? heading : ""),
                              {bytes, tone},
                              {share(bytes, total), tone},
                              text_cell(site.first),
                              text_cell(site.second, Tone::faint)}});
    }
  }
  report.preface = {fmt::format("The heap held {} at its peak and {} at the end; {} was allocated",
                                totals[0], totals[1], totals[2])};
  return report;
}

}  // namespace flamekit
