#include "sampling/perf/record_queue.h"

#include <algorithm>
#include <utility>

namespace flamekit::sampling {
namespace {

constexpr size_t kPageBytes = size_t{2} << 20;

// For files without rounds. No round is this large unless the buffers were.
constexpr size_t kMostPages = 256;

uint64_t time_of(const Record& record) { return record.stamp.time; }

}  // namespace

void RecordQueue::add(const Record& record) {
  const uint64_t time = time_of(record);
  if (time == kUntimed) return consume_(record);
  if (pages_.size() > kMostPages) end_round();
  latest_time_ = std::max(latest_time_, time);
  records_.push_back(record);
  records_.back().body = record.body.moved_to(keep(record.body.rest(), time));
}

std::string_view RecordQueue::keep(std::string_view bytes, uint64_t time) {
  if (pages_.empty() || pages_.back().used + bytes.size() > kPageBytes) {
    if (spare_pages_.empty()) spare_pages_.push_back({LargeVector<char>(kPageBytes)});
    pages_.push_back({std::move(spare_pages_.back().bytes)});
    spare_pages_.pop_back();
  }
  Page& page = pages_.back();
  char* const copy = page.bytes.data() + page.used;
  page.used += bytes.copy(copy, bytes.size());
  page.latest_time = std::max(page.latest_time, time);
  return {copy, bytes.size()};
}

void RecordQueue::end_round() { release_up_to(std::exchange(latest_of_last_round_, latest_time_)); }

void RecordQueue::flush() {
  release_up_to(UINT64_MAX);
  spare_pages_.clear();
}

void RecordQueue::release_up_to(uint64_t time) {
  if (!std::ranges::is_sorted(records_, {}, time_of))
    std::ranges::stable_sort(records_, {}, time_of);
  const auto end = std::ranges::upper_bound(records_, time, {}, time_of);
  std::for_each(records_.begin(), end, std::ref(consume_));
  records_.erase(records_.begin(), end);

  for (Page& page : pages_) {
    if (page.latest_time <= time) spare_pages_.push_back(std::exchange(page, {}));
  }
  std::erase_if(pages_, [](const Page& page) { return page.bytes.empty(); });
}

}  // namespace flamekit::sampling
