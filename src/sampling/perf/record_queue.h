// Puts records in time order.
//
// Each CPU's buffer is in order by itself, and a round empties them all once, one after another. So
// a round can miss a record that is older than some that it has: one written to the first buffer
// while the last was being read. But the next round has it. The end of a round therefore releases
// the records up to the latest time of the round before, and the rest wait for one more.
#pragma once

#include <functional>
#include <vector>

#include "base/large_vector.h"
#include "sampling/perf/records.h"

namespace flamekit::sampling {

struct Record {
  RecordHeader header;
  Stamp stamp;
  ByteReader body;
};

class RecordQueue {
 public:
  explicit RecordQueue(std::function<void(const Record&)> consume) : consume_(std::move(consume)) {}

  // Copies the record's bytes. One without a time is passed on at once.
  void add(const Record& record);
  void end_round();
  void flush();

  // For one who knows that no older record is still to come.
  void release_up_to(uint64_t time);

 private:
  struct Page {
    LargeVector<char> bytes;
    size_t used = 0;
    uint64_t latest_time = 0;
  };

  std::string_view keep(std::string_view bytes, uint64_t time);

  std::function<void(const Record&)> consume_;
  std::vector<Record> records_;
  std::vector<Page> pages_;
  std::vector<Page> spare_pages_;
  uint64_t latest_time_ = 0;
  uint64_t latest_of_last_round_ = 0;
};

}  // namespace flamekit::sampling
