#include "record/linux/heap/program.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/text.h"
#include "io/linux/pidfd.h"
#include "record/linux/clock.h"

namespace flamekit::heap {
namespace {

using preload::Channel;
using preload::Event;
using preload::Message;

constexpr Reason kOverwritten{Severity::skipped, "heap-overwritten",
                              "a program has overwritten some of what was recorded of it",
                              "it writes through a wild pointer; find that with AddressSanitizer"};

// The kernel maps and unmaps whole pages.
uint64_t end_of_pages(const Message& message) {
  static const auto page = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  return message.address + (message.size + page - 1) / page * page;
}

}  // namespace

Program::Program(Books& books, Arrival arrival)
    : books_(books),
      pid_(arrival.pid),
      channel_(std::move(arrival.channel)),
      stacks_(books.session, books.architecture, pid_, *channel_, books.diagnostics) {
  const int descriptor = open_pidfd(pid_);
  if (descriptor < 0 && errno == ESRCH) note_end();
  process_ = File(descriptor, "a process");
}

void Program::note_life(Nanoseconds time) { alive_at_ = std::max(alive_at_, time); }

void Program::note_end() {
  if (has_ended()) return;
  ended_by_ = monotonic_time();
  note_life(channel_->exit_time);
}

void Program::note_exec(const Program& successor) {
  ended_by_ = alive_at_ =
      std::clamp<Nanoseconds>(successor.channel_->start_time, 0, monotonic_time());
}

uint64_t Program::look() {
  end_ = channel_->written.load(std::memory_order_acquire);
  if (end_ - position_ > Channel::kRingBytes) skip_overwritten();
  return end_ - position_;
}

void Program::skip_overwritten() {
  books_.diagnostics.report(kOverwritten);
  position_ = end_;
  channel_->read.store(position_, std::memory_order_release);
}

std::optional<Nanoseconds> Program::next_time() const {
  if (!has_messages())
    return ended_by_ ? std::optional(std::min(alive_at_, *ended_by_)) : std::nullopt;
  Message message;
  std::memcpy(&message, channel_->at(position_), sizeof message);
  return message.time;
}

void Program::read_until(Nanoseconds time) {
  // Each time takes a cache line from a writer that waits.
  constexpr uint64_t kBytesBetweenReceipts = 128 * 1024;
  const uint64_t start = position_;
  for (uint64_t receipt = start; position_ < end_;) {
    const char* bytes = channel_->at(position_);
    Message message;
    std::memcpy(&message, bytes, sizeof message);
    if (message.time > time && position_ != start) break;
    if (message.length > Channel::kMostLength || message.event > Event::code || message.time <= 0) {
      skip_overwritten();
      break;
    }
    note_life(message.time);
    apply(message, {bytes + sizeof message, message.length});
    position_ = Channel::after(position_, message.length);
    if (position_ - receipt > kBytesBetweenReceipts)
      channel_->read.store(receipt = position_, std::memory_order_release);
  }
  channel_->read.store(position_, std::memory_order_release);
}

void Program::apply(const Message& message, std::string_view rest) {
  // Not sooner, as the last program of this process may have had messages left.
  if (position_ == 0) books_.session.tasks().fork({pid_, pid_}, {}, /*inherits_memory=*/false);
  switch (message.event) {
    case Event::allocate: return allocate(message, rest);
    case Event::release: return release(message);
    case Event::map: return map(message, rest);
    case Event::unmap: return void(unmap(message));
    case Event::remap: return void(remaps_file_[message.thread] = !unmap(message));
    case Event::name: return rename(message.thread, take_until(rest, '\0'));
    case Event::code: return stacks_.add_to_listing(message, rest);
  }
}

void Program::allocate(const Message& message, std::string_view stack) {
  ++books_.allocations;
  const Site site = site_of(message.thread, stacks_.locate(message, stack));
  const auto [entry, is_new] = objects_.try_emplace(message.address);
  // Its release is still to be told, or went by a way that we do not see.
  if (!is_new) books_.heap.free(entry->second, message.time);
  entry.value() = books_.heap.allocate(site, message.size, message.interval, message.time);
}

void Program::release(const Message& message) {
  const auto entry = objects_.find(message.address);
  if (entry == objects_.end() || books_.heap.birth_of(entry->second) > message.time) return;
  books_.heap.free(entry->second, message.time);
  objects_.erase(entry);
}

// What the allocator maps is in the heap's metrics already.
void Program::map(const Message& message, std::string_view stack) {
  unmap(message);
  const std::span<const FrameId> locations = stacks_.locate(message, stack);
  if (std::exchange(remaps_file_[message.thread], false) || stacks_.is_allocators(locations))
    return;
  const uint64_t end = end_of_pages(message);
  ranges_[message.address] = {
      end, books_.mappings.allocate(site_of(message.thread, locations), end - message.address, 0,
                                    message.time)};
}

// Returns whether anything was there.
bool Program::unmap(const Message& message) {
  Ledger& mappings = books_.mappings;
  const uint64_t start = message.address;
  const uint64_t end = end_of_pages(message);
  auto range = ranges_.upper_bound(start);
  if (range != ranges_.begin() && std::prev(range)->second.end > start) --range;
  bool has_found = false;
  while (range != ranges_.end() && range->first < end) {
    const auto [old_start, old] = *range;
    if (mappings.birth_of(old.object) > message.time) {
      ++range;
      continue;
    }
    has_found = true;
    range = ranges_.erase(range);
    const Site site = mappings.site_of(old.object);
    mappings.free(old.object, message.time);
    for (const auto& [from, to] : {std::pair(old_start, start), std::pair(end, old.end)}) {
      if (from < to) ranges_[from] = {to, mappings.carry_on(site, to - from, message.time)};
    }
  }
  return has_found;
}

sampling::TaskIds Program::task_of(int32_t thread) const {
  return {pid_, thread == preload::kMainThread ? pid_ : thread};
}

void Program::rename(int32_t thread, std::string_view name) {
  books_.session.tasks().rename(task_of(thread), name);
  tracks_[thread] = kNo<TrackId>;
}

Site Program::site_of(int32_t thread, std::span<const FrameId> locations) {
  TrackId& track = tracks_.try_emplace(thread, kNo<TrackId>).first.value();
  if (track == kNo<TrackId>) track = books_.session.tasks().track_of(task_of(thread));
  return {books_.session.samples().stack(locations, track), track};
}

void Program::finish(Nanoseconds time) {
  for (const auto& [address, object] : objects_) books_.heap.abandon(object);
  for (const auto& [start, range] : ranges_) books_.mappings.abandon(range.object);
  // A row without weight tells the page until when they lived.
  if (!objects_.empty() || !ranges_.empty()) {
    const TrackId track = site_of(preload::kMainThread, {}).track;
    books_.session.samples().add_row(sampling::kHeapTable, {kEmptyStack, track, time, time},
                                     sampling::HeapWeights());
  }
  for (const auto& [thread, track] : tracks_) books_.session.tasks().exit(task_of(thread));
}

}  // namespace flamekit::heap
