// Puts records in time order.
//
// Each CPU's buffer is in order by itself, and a round empties them all once. A record that has not
// come by the end of a round is therefore later than all those of the round before.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sampling/perf/records.h"

namespace flamekit::perf_data {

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
  void flush() { release_up_to(UINT64_MAX); }

 private:
  struct Page {
    std::unique_ptr<char[]> bytes;
    size_t used = 0;
    uint64_t latest_time = 0;
  };

  std::string_view keep(std::string_view bytes, uint64_t time);
  void release_up_to(uint64_t time);

  std::function<void(const Record&)> consume_;
  std::vector<Record> records_;
  std::vector<Page> pages_;
  std::vector<Page> spare_pages_;
  uint64_t latest_time_ = 0;
  uint64_t safe_time_ = 0;
};

}  // namespace flamekit::perf_data
