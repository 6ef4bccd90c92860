#include "record/linux/heap/ledger.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/text.h"
#include "model/heap_metrics.h"

namespace flamekit::heap {
namespace {

constexpr Reason kEstimated{Severity::note, "heap-sampled", "the heap was sampled",
                            "--heap=exact takes every allocation"};
constexpr Reason kMerged{Severity::note, "heap-merged",
                         "there were many allocations, so lifetimes may be off by up to 20 ms", ""};

// A program may allocate tens of millions of objects in a second.
constexpr size_t kMostSingleRows = 100'000;
constexpr Nanoseconds kMergedTime = 10'000'000;

}  // namespace

Ledger::Ledger(sampling::RawSamples& samples, TableId table)
    : samples_(samples), table_(table), lifetimes_({}, std::bind_front(&Ledger::settle, this)) {}

// Dividing by its chance makes the sum of the samples an estimate without bias.
ObjectId Ledger::allocate(Site site, uint64_t size, uint32_t interval, Nanoseconds time) {
  Object object{site, size, size, 1, file_};
  if (interval != 0) {
    widest_interval_ = std::max(widest_interval_, interval);
    const double chance = -std::expm1(-static_cast<double>(std::max<uint64_t>(size, 1)) / interval);
    object.bytes = static_cast<uint64_t>(std::llround(static_cast<double>(size) / chance));
    object.objects = static_cast<uint32_t>(1 / chance + std::uniform_real_distribution()(dither_));
  }
  return lifetimes_.allocate(object, object.bytes, time);
}

ObjectId Ledger::carry_on(Site site, uint64_t size, Nanoseconds time) {
  return lifetimes_.allocate({site, size, size}, size, time);
}

void Ledger::settle(const Object& object, const Fate& fate) {
  if (is_discarding_) return;
  const Row row{object.site, fate, object.bytes, object.objects, object.file == file_};
  if (widest_interval_ == 0) return ++exact_rows_ <= kMostSingleRows ? add(row) : merge(row);
  add(row);
  const auto bytes = static_cast<double>(object.bytes);
  const bool counts[] = {row.is_new, fate.is_live(), fate.is_in_peak};
  for (size_t measure = 0; measure < estimates_.size(); ++measure) {
    if (!counts[measure]) continue;
    estimates_[measure].sum += bytes;
    estimates_[measure].variance += bytes * (bytes - static_cast<double>(object.size));
  }
}

// A merged row lasts only while all its objects were live, so it never shows more than there was.
void Ledger::merge(const Row& row) {
  const auto [birth, death, is_in_peak] = row.fate;
  const RowKey key{row.site.stack,      row.site.track, birth / kMergedTime,
                   death / kMergedTime, is_in_peak,     row.is_new};
  if (merged_.empty() || key != last_key_) {
    last_key_ = key;
    last_merged_ = merged_at_.try_emplace(key, merged_.size()).first->second;
    if (last_merged_ == merged_.size()) return merged_.push_back(row);
  }
  Row& merged = merged_[last_merged_];
  merged.fate.birth = std::max(merged.fate.birth, birth);
  merged.fate.death = std::min(merged.fate.death, death);
  merged.bytes += row.bytes;
  merged.objects += row.objects;
}

void Ledger::add(const Row& row) {
  const Weight bytes(static_cast<int64_t>(row.bytes));
  const Weight objects(static_cast<int64_t>(row.objects));
  const auto part = [](bool counts, Weight weight) { return counts ? weight : Weight(); };
  const bool is_live = row.fate.is_live();
  const Sample sample{row.site.stack, row.site.track, row.fate.birth,
                      is_live ? kNoTime : std::max(row.fate.birth, row.fate.death)};
  const sampling::HeapWeights all{part(row.is_new, bytes),
                                  part(row.is_new, objects),
                                  part(is_live, bytes),
                                  part(is_live, objects),
                                  part(row.fate.is_in_peak, bytes),
                                  part(row.fate.is_in_peak, objects),
                                  part(row.is_new, Weight(1))};
  if (table_ == sampling::kHeapTable) return samples_.add_row(table_, sample, all);
  samples_.add_row(table_, sample, std::array{all[0], all[2], all[4]});
}

void Ledger::book() {
  for (const Row& row : merged_) add(row);
  merged_.clear();
  merged_at_.clear();
}

void Ledger::close() {
  lifetimes_.finish();
  book();
}

void Ledger::sketch() {
  const auto estimates = estimates_;
  const size_t exact_rows = std::exchange(exact_rows_, kMostSingleRows);
  close();
  estimates_ = estimates;
  exact_rows_ = exact_rows;
}

// Those that died after the old peak are in the last file.
void Ledger::start_interval() {
  is_discarding_ = true;
  lifetimes_.raise_peak();
  is_discarding_ = false;
  ++file_;
  estimates_ = {};
}

void Ledger::report(Diagnostics& diagnostics) const {
  constexpr std::string_view kMeasures[] = {heap_measure::kAllocated, heap_measure::kLive,
                                            heap_measure::kPeak};
  constexpr double kDeviationsFor95Percent = 1.96;
  if (exact_rows_ > kMostSingleRows) diagnostics.report(kMerged);
  if (widest_interval_ == 0) return;
  std::vector<std::string> margins;
  for (const size_t measure : {0U, 2U, 1U}) {
    // About one interval's worth of small objects may have had no sample at all.
    const double sum = estimates_[measure].sum;
    const double variance = estimates_[measure].variance + std::pow(widest_interval_, 2);
    if (sum == 0) continue;
    margins.push_back(fmt::format("{} ±{:.1f}%", kMeasures[measure],
                                  100 * kDeviationsFor95Percent * std::sqrt(variance) / sum));
  }
  diagnostics.report(kEstimated, {}, join(margins, ", ") + " at 95% confidence");
}

}  // namespace flamekit::heap
