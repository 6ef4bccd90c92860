#include "record/linux/ptrace/live_memory.h"

#include <sys/uio.h>

#include <algorithm>
#include <array>

#include "base/at_most.h"

namespace flamekit {
namespace {

constexpr size_t kMostPages = 128;
constexpr uint64_t kReadsPerSystemCall = 16;

}  // namespace

LiveMemory::LiveMemory() : bytes_(kMostPages * kPageBytes) {}

void LiveMemory::turn_to(pid_t thread, std::span<const uint64_t> likely_pages) {
  thread_ = thread;
  slots_.clear();
  if (!likely_pages.empty()) fetch(at_most(kMostPages, likely_pages));
}

// Returns how many it got. The kernel stops at the first that cannot be read.
size_t LiveMemory::fetch(std::span<const uint64_t> pages) {
  std::array<iovec, kMostPages> remote;
  size_t ranges = 0;
  for (size_t i = 0; i < pages.size(); ++i) {
    if (i > 0 && pages[i] == pages[i - 1] + kPageBytes) {
      remote[ranges - 1].iov_len += kPageBytes;
    } else {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in the other process
      remote[ranges++] = {reinterpret_cast<void*>(pages[i]), kPageBytes};
    }
  }
  const iovec local{bytes_of(slots_.size()), pages.size() * kPageBytes};
  const ssize_t bytes = process_vm_readv(thread_, &local, 1, remote.data(), ranges, 0);
  const size_t count = bytes > 0 ? static_cast<size_t>(bytes) / kPageBytes : 0;
  for (const uint64_t page : pages.first(count)) slots_.push_back({page, true});
  return count;
}

std::string_view LiveMemory::rest_of_page(uint64_t address) {
  const uint64_t offset = address % kPageBytes;
  const uint64_t page = address - offset;
  if (last_slot_ >= slots_.size() || slots_[last_slot_].page != page) {
    auto found = std::ranges::find(slots_, page, &Slot::page);
    if (found == slots_.end()) {
      spend(kReadsPerSystemCall);
      if (slots_.size() == kMostPages) slots_.clear();
      if (fetch({&page, 1}) == 0) slots_.push_back({page});
      found = slots_.end() - 1;
    }
    last_slot_ = static_cast<size_t>(found - slots_.begin());
  }
  Slot& slot = slots_[last_slot_];
  slot.was_used = true;
  if (!slot.is_readable) return {};
  return {bytes_of(last_slot_) + offset, kPageBytes - offset};
}

void LiveMemory::list_used_pages(std::vector<uint64_t>& pages) const {
  pages.clear();
  for (const Slot& slot : slots_) {
    if (slot.was_used && slot.is_readable) pages.push_back(slot.page);
  }
  std::ranges::sort(pages);
}

}  // namespace flamekit
