// The two kinds of row that make up xperf's CPU samples. Cells are never quoted, and names hold
// commas. The results' views point into the row.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/builder.h"

namespace flamekit::xperf {

// All that ties a stack to its event.
struct Moment {
  Nanoseconds time = 0;
  int64_t tid = 0;

  auto key() const { return std::tie(time, tid); }
  bool operator==(const Moment&) const = default;
};

struct SampleRow {
  Moment moment;
  ThreadInfo thread;
  FrameInfo frame;
  uint32_t count = 1;
  bool has_type = false;  // the cell after the count
};

struct StackRow {
  Moment moment;
  bool continues = false;         // with the stack of the row before
  std::vector<FrameInfo> frames;  // leaf first; never empty
};

// `cells` is what follows the event's name and its comma.
std::optional<SampleRow> parse_sample(std::string_view cells);
std::optional<StackRow> parse_stack(std::string_view cells);

}  // namespace flamekit::xperf
