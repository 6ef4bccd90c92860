// The text of one row of a call graph: `+ ! 12 name  (in module) + 34  [0x1f00]  file.c:56`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/builder.h"

namespace flamekit::sample {

struct Row {
  size_t indent = 0;
  uint32_t count = 0;
  std::string_view text;  // all that follows the count
};

// Splits successive lines.
class RowSplitter {
 public:
  std::optional<Row> split(std::string_view line);

 private:
  std::string margin_;  // of the latest row
};

// Reads `Thread_12`, `Thread_12: name` or `Thread_12   DispatchQueue_1: label  (serial)`.
std::optional<ThreadInfo> parse_thread(std::string_view text);

FrameInfo parse_frame(std::string_view text);

// Removes the offset, address and source line that follow a module.
std::string_view without_location(std::string_view text);

}  // namespace flamekit::sample
