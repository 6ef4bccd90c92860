// The memory through which the kernel hands over one CPU's records.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "io/file.h"
#include "sampling/perf/records.h"

struct perf_event_mmap_page;  // NOLINT(readability-identifier-naming): the kernel's

namespace flamekit {

class RingBuffer {
 public:
  using Consumer = std::function<void(const sampling::RecordHeader&, ByteReader body)>;

  // `bytes` is a power of two. Null if this user may not lock that much memory.
  static std::unique_ptr<RingBuffer> map(const File& event, size_t bytes);
  RingBuffer(const RingBuffer&) = delete;
  RingBuffer& operator=(const RingBuffer&) = delete;
  ~RingBuffer();

  void drain(const Consumer& consume);

 private:
  RingBuffer(void* mapping, size_t page_bytes, size_t bytes);

  perf_event_mmap_page* control_;
  std::string_view data_;
  size_t mapped_bytes_;
  std::string joined_;  // a record that wraps around
};

}  // namespace flamekit
