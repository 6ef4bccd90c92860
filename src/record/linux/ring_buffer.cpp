#include "record/linux/ring_buffer.h"

#include <linux/perf_event.h>
#include <sys/mman.h>
#include <unistd.h>

namespace flamekit {

std::unique_ptr<RingBuffer> RingBuffer::map(const File& event, size_t bytes) {
  const auto page_bytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  void* mapping =
      mmap(nullptr, page_bytes + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, event.descriptor(), 0);
  if (mapping == MAP_FAILED) return nullptr;  // NOLINT(performance-no-int-to-ptr)
  return std::unique_ptr<RingBuffer>(new RingBuffer(mapping, page_bytes, bytes));
}

RingBuffer::RingBuffer(void* mapping, size_t page_bytes, size_t bytes)
    : control_(static_cast<perf_event_mmap_page*>(mapping)),
      data_(static_cast<const char*>(mapping) + page_bytes, bytes),
      mapped_bytes_(page_bytes + bytes) {}

RingBuffer::~RingBuffer() { munmap(control_, mapped_bytes_); }

void RingBuffer::drain(const Consumer& consume) {
  using sampling::RecordHeader;
  const uint64_t head = __atomic_load_n(&control_->data_head, __ATOMIC_ACQUIRE);
  for (uint64_t tail = control_->data_tail; tail < head;) {
    // Records are aligned, so a header never wraps.
    std::string_view record = data_.substr(tail % data_.size());
    ByteReader start(record, tail, std::endian::native);
    const RecordHeader header = RecordHeader::read(start);
    if (header.size > record.size()) {
      record = joined_.assign(record).append(data_.substr(0, header.size - record.size()));
    }
    ByteReader body = ByteReader(record, tail, std::endian::native).record(header.size);
    body.bytes(RecordHeader::kBytes);
    consume(header, body);
    tail += header.size;
    __atomic_store_n(&control_->data_tail, tail, __ATOMIC_RELEASE);
  }
}

}  // namespace flamekit
